#include "sparse_scene.hpp"
#include "transfer/device.hpp"

namespace yoke::neural {
namespace {

void network(benchmark::State& state, RandomWiring const& wiring, Values values, int batch = 1,
             Layout layout = Layout::automatic) {
  SparseSettings settings;
  settings.values = values;
  settings.batch = batch;
  settings.layout = layout;
  auto const network = make_network(wiring, settings);
  SparseFacts const& facts = network->facts();
  auto const start = scattered_values(std::size_t{1} * facts.neurons * batch);
  network->set_values(start);
  network->advance(1);
  if (!follows(wiring, start, network->values(), values == Values::int8 ? 0.1 : 1e-3)) {
    return state.SkipWithError("the values differ from the serial ones");
  }

  auto const connections = static_cast<double>(facts.connections);
  double const work = transfer::device_shares_host_memory() ? 1e8 : 1e10;
  auto const steps = static_cast<int>(
      std::clamp(std::exp2(std::floor(std::log2(work / connections / batch))), 2.0, 2048.0));
  network->advance(steps);
  for ([[maybe_unused]] auto const _ : state) network->advance(steps);
  report_steps(state, steps, connections * batch);
  state.counters["bytes_per_connection"] = facts.bytes / connections;
  state.SetLabel(layout_names.at(static_cast<int>(facts.layout)));
}

RandomWiring uniform(int neurons, int networks = 1) { return {1, neurons, networks}; }

constexpr Values int16 = Values::int16;
constexpr Values float32 = Values::float32;

BENCHMARK_CAPTURE(network, int16_300, uniform(300), int16)->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, int16_1e5, uniform(100'000), int16)->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, int8_1e5, uniform(100'000), Values::int8)->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, float_1e5, uniform(100'000), float32)->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, int16_1e5_slices, uniform(100'000), int16, 1, Layout::slices)
    ->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, int16_1e5_4_to_32, RandomWiring{1, 100'000, 1, 4, 32}, int16)
    ->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, int16_1e7, uniform(10'000'000), int16)->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, int16_1e7_tiles, uniform(10'000'000), int16, 1, Layout::tiles)
    ->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, int16_2e6_tiles, uniform(2'000'000), int16, 1, Layout::tiles)
    ->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, int16_2e6_bins, uniform(2'000'000), int16, 1, Layout::bins)
    ->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, float_1e7, uniform(10'000'000), float32)->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, int16_1e7_local, RandomWiring{1, 10'000'000, 1, 10, 10, 1000}, int16)
    ->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, int16_1e5_batch_256, uniform(100'000), int16, 256)->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, float_1e5_batch_256, uniform(100'000), float32, 256)
    ->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, int16_10000_of_300, uniform(300, 10'000), int16)->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, int16_1000_of_4096, uniform(4096, 1000), int16)->Apply(timed_briefly);
BENCHMARK_CAPTURE(network, int16_200_of_30000, uniform(30'000, 200), int16)->Apply(timed_briefly);

}  // namespace
}  // namespace yoke::neural
