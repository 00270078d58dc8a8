#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "yoke/io/deck.hpp"
#include "yoke/neural/sparse.hpp"

namespace yoke::neural {

// Below this, neighbouring lanes of tiles find their values in the same cache lines.
constexpr int least_binned_neurons = 2'000'000;

// Declares the deck keys for the settings that are not read from files.
void declare(io::Deck& deck, SparseSettings& settings);

inline void require(bool met, char const* what) {
  if (!met) throw std::invalid_argument(std::string("a sparse network needs ") + what);
}

inline void require_valid(SparseSettings const& settings, int neurons) {
  io::Deck::check(settings);
  require(settings.bias.size() == 1 || settings.bias.size() == static_cast<std::size_t>(neurons),
          "one bias, or one for each neuron");
  for (std::vector<int> ports : {settings.inputs, settings.outputs}) {
    std::sort(ports.begin(), ports.end());
    require(ports.empty() || (ports.front() >= 0 && ports.back() < neurons &&
                              std::adjacent_find(ports.begin(), ports.end()) == ports.end()),
            "inputs and outputs that are its neurons, each once");
  }
}

}  // namespace yoke::neural
