#pragma once

#include <cfloat>
#include <random>

#include "yoke/io/files.hpp"
#include "yoke/io/matrix.hpp"
#include "yoke/neural/wiring.hpp"

namespace yoke::neural {

// Adds a network that has empty rows, self-loops, rows about the length of a piece, and a huge one.
inline void add_awkward_network(Wiring& wiring, std::mt19937& random, int neurons, int huge_row,
                                float largest_weight = 0.6F) {
  int const first = wiring.neurons();
  std::uniform_real_distribution<float> weight(-largest_weight, largest_weight);
  for (int neuron = 0; neuron < neurons; ++neuron) {
    int inputs = static_cast<int>(random() % 5 == 0 ? 0 : random() % 33);
    if (neuron % 50 == 7) inputs = 63 + neuron / 50 % 3;
    if (neuron == neurons / 2) inputs = huge_row;
    for (int i = 0; i < inputs; ++i) {
      wiring.sources.push_back(first + static_cast<int>(i == 3 ? neuron : random() % neurons));
      wiring.weights.push_back(weight(random));
    }
    wiring.starts.push_back(static_cast<std::int64_t>(wiring.sources.size()));
  }
}

inline Wiring awkward_network(std::mt19937& random, int neurons, int huge_row) {
  Wiring wiring;
  add_awkward_network(wiring, random, neurons, huge_row);
  return wiring;
}

// Those of the SuiteSparse collection that YOKE_TEST_DATA holds, if it is set.
inline std::vector<Wiring> published_wirings() {
  std::vector<Wiring> wirings;
  char const* const data = std::getenv("YOKE_TEST_DATA");
  if (data == nullptr) return wirings;
  for (std::string const name : {"494_bus", "west0479", "Ragusa16", "rajat01", "karate"}) {
    auto const text = io::read_text(io::Path(data) / "matrices" / (name + ".mtx"), 1 << 20);
    auto const [starts, columns, values] = io::read_matrix_market(text, name, {1e9, FLT_MAX});
    wirings.push_back({starts, columns, {values.begin(), values.end()}});
  }
  return wirings;
}

}  // namespace yoke::neural
