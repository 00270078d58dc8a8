#include "wiring_stats.hpp"

#include <algorithm>
#include <array>

namespace yoke::neural {

WiringStats::WiringStats(Wiring const& wiring) : neurons(wiring.neurons()) {
  for (float const weight : wiring.weights)
    largest_weight = std::max(largest_weight, fabsf(weight));
  std::vector<int> fan_in(neurons);
  std::vector<int> lowest_source(neurons + 1, neurons);  // Over this and all later neurons.
  for (int neuron = neurons - 1; neuron >= 0; --neuron) {
    fan_in[neuron] = static_cast<int>(wiring.starts[neuron + 1] - wiring.starts[neuron]);
    lowest_source[neuron] = lowest_source[neuron + 1];
    for (auto i = wiring.starts[neuron]; i < wiring.starts[neuron + 1]; ++i) {
      lowest_source[neuron] = std::min(lowest_source[neuron], wiring.sources[i]);
    }
  }
  count(fan_in);
  int highest_source = -1;
  for (int neuron = 0; neuron < neurons; ++neuron) {
    for (auto i = wiring.starts[neuron]; i < wiring.starts[neuron + 1]; ++i) {
      highest_source = std::max(highest_source, wiring.sources[i]);
    }
    if (highest_source <= neuron && lowest_source[neuron + 1] > neuron) may_part_at(neuron + 1);
  }
}

WiringStats::WiringStats(RandomWiring const& wiring)
    : neurons(wiring.neurons * wiring.networks), largest_weight(fabsf(wiring.largest_weight())) {
  std::vector<int> fan_in(neurons);
#pragma omp parallel for
  for (int neuron = 0; neuron < neurons; ++neuron) fan_in[neuron] = wiring.fan_in(neuron);
  count(fan_in);
  for (int network = 1; network <= wiring.networks; ++network) {
    may_part_at(network * wiring.neurons);
  }
}

void WiringStats::count(std::vector<int> const& fan_in) {
  std::array<std::int64_t, piece_inputs + 1> short_ones{};
  lengths.resize(neurons);
  long_starts = {neurons};
  for (int neuron = 0; neuron < neurons; ++neuron) {
    int const inputs = fan_in[neuron];
    connections += inputs;
    if (inputs <= piece_inputs) {
      ++short_ones[inputs];
      lengths[neuron] = inputs;
      continue;
    }
    ++fan_ins[inputs];
    for (int left = inputs; left > 0; left -= piece_inputs) {
      lengths.push_back(std::min(left, piece_inputs));
    }
    if (inputs > piece_chains * piece_inputs) hubs.push_back(static_cast<int>(long_neurons.size()));
    long_neurons.push_back(neuron);
    long_starts.push_back(pieces());
  }
  for (int inputs = 0; inputs <= piece_inputs; ++inputs) {
    if (short_ones[inputs] > 0) fan_ins[inputs] = short_ones[inputs];
  }
}

void WiringStats::may_part_at(int neuron) {
  constexpr int least_neurons = 256;  // Smaller parts would leave threads idle and slices padded.
  if (neuron == neurons || neuron - parts.back() >= least_neurons) parts.push_back(neuron);
}

}  // namespace yoke::neural
