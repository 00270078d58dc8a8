#include "yoke/neural/wiring.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace yoke::neural {
namespace {

void require(bool met, char const* what) {
  if (!met) throw std::invalid_argument(std::string("a wiring needs ") + what);
}

}  // namespace

void require_valid(Wiring const& wiring) {
  auto const& [starts, sources, weights] = wiring;
  require(starts.size() > 1 && starts.size() - 1 <= max_neurons, "from 1 to max_neurons neurons");
  require(starts[0] == 0 && std::is_sorted(starts.begin(), starts.end()) &&
              starts.back() == static_cast<std::int64_t>(sources.size()),
          "starts that rise from 0 to the count of sources");
  require(weights.size() == sources.size(), "a weight for each source");
  require(std::all_of(sources.begin(), sources.end(),
                      [&](int source) { return source >= 0 && source < wiring.neurons(); }),
          "sources that are its neurons");
  require(std::all_of(weights.begin(), weights.end(),
                      [](float weight) { return std::isfinite(weight); }),
          "finite weights");
}

void require_valid(RandomWiring const& wiring) {
  double const neurons = 1.0 * wiring.neurons * wiring.networks;
  require(wiring.neurons >= 1 && wiring.networks >= 1 && neurons <= max_neurons,
          "from 1 to max_neurons neurons");
  require(wiring.least_inputs >= 0 && wiring.least_inputs <= wiring.most_inputs &&
              wiring.most_inputs <= max_neurons && neurons * wiring.most_inputs <= max_connections,
          "a rising range of inputs, with at most max_connections in all");
  require(wiring.reach >= 0 && wiring.reach <= max_neurons, "a reach from 0 to max_neurons");
  require(std::isfinite(wiring.largest_weight()), "finite weights");
}

Wiring written_out(RandomWiring const& random) {
  require_valid(random);
  int const neurons = random.neurons * random.networks;
  Wiring wiring;
  for (int neuron = 0; neuron < neurons; ++neuron) {
    wiring.starts.push_back(wiring.starts.back() + random.fan_in(neuron));
  }
  wiring.sources.resize(wiring.starts.back());
  wiring.weights.resize(wiring.starts.back());
#pragma omp parallel for
  for (int neuron = 0; neuron < neurons; ++neuron) {
    std::int64_t const start = wiring.starts[neuron];
    for (int input = 0; start + input < wiring.starts[neuron + 1]; ++input) {
      auto const [source, weight] = random.connection(neuron, input);
      wiring.sources[start + input] = source;
      wiring.weights[start + input] = weight;
    }
  }
  return wiring;
}

}  // namespace yoke::neural
