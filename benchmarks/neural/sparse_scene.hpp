#pragma once

#include <benchmark/benchmark.h>

#include "yoke/neural/sparse.hpp"

namespace yoke::neural {

// Values from -1 to 1.
inline std::vector<float> scattered_values(std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    values[i] =
        2 * unit_interval(static_cast<std::uint32_t>(i * i * 0x9e3779b97f4a7c15U >> 32U)) - 1;
  }
  return values;
}

// Whether some neurons' values are those of one tanh step from `start`.
inline bool follows(RandomWiring const& wiring, std::vector<float> const& start,
                    std::vector<float> const& values, double tolerance) {
  std::size_t const batch = start.size() / wiring.neurons / wiring.networks;
  for (std::size_t i = 0; i < values.size(); i += values.size() / 1000 + 1) {
    auto const neuron = static_cast<int>(i / batch);
    double sum = 0;
    for (int input = 0; input < wiring.fan_in(neuron); ++input) {
      auto const [source, weight] = wiring.connection(neuron, input);
      sum += weight * start[source * batch + i % batch];
    }
    if (!(std::abs(values[i] - std::tanh(sum)) < tolerance)) return false;
  }
  return true;
}

inline void report_steps(benchmark::State& state, double steps, double connections) {
  using benchmark::Counter;
  state.counters["step_seconds"] = {steps, Counter::kIsIterationInvariantRate | Counter::kInvert};
  state.counters["connections_per_second"] = {steps * connections,
                                              Counter::kIsIterationInvariantRate};
}

inline void timed_briefly(benchmark::internal::Benchmark* family) {
  family->MinTime(0.1)->UseRealTime()->Unit(benchmark::kMillisecond);
}

}  // namespace yoke::neural
