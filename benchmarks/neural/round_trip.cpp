#include <benchmark/benchmark.h>

#include <algorithm>
#include <numeric>

#include "neural/slots.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/neural/policy.hpp"
#include "yoke/search/search.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::neural {
namespace {

constexpr int networks_count = 512;

// One step of 512 different RNNs: from observations in host memory to actions in host memory.
void round_trip(benchmark::State& state) {
  transfer::Stream const stream;
  Exec const& exec = stream.exec();
  Shape const shape{Cell::rnn, 24, static_cast<int>(state.range(0)), 4};
  auto const search =
      search::make_es(exec, {1, networks_count, initial_spread(shape, 1), step_spread(shape)}, {});
  auto const mean = copied(exec, "yoke::benchmark::mean", std::vector<float>(shape.inputs, 0));
  auto const scale = copied(exec, "yoke::benchmark::scale", std::vector<float>(shape.inputs, 1));
  Networks const networks{shape, search->ask(), mean, scale, {}};
  Slots const slots(exec, shape, networks_count);
  std::vector<int> chosen(networks_count);
  std::iota(chosen.begin(), chosen.end(), 0);
  std::vector<float> const observation(shape.inputs, 0.25F);
  for (int const slot : chosen)
    std::copy(observation.begin(), observation.end(), slots.observation(slot));

  auto const trip = [&](int step) {
    for (int const slot : chosen) slots.post(slot, {slot, neural::no_stats, step});
    forward(exec, networks, slots, chosen.data(), networks_count);
    Stopwatch const waited;
    for (int const slot : chosen) {
      while (slots.answer(slot) == nullptr) {
        if (waited.seconds() > 5) throw std::runtime_error("the device does not answer");
      }
    }
  };

  int const last = networks_count - 1;
  Policy policy{shape, to_host(exec, row(search->ask(), last)), to_host(exec, mean),
                to_host(exec, scale)};
  policy.genome.resize(shape.genes());
  Controller reference(policy);
  for (int step = 0; step < 3; ++step) {
    trip(step);
    auto const& expected = reference.act(observation);
    if (!std::equal(expected.begin(), expected.end(), slots.answer(last))) {
      return state.SkipWithError("the actions differ from the host's");
    }
  }
  for ([[maybe_unused]] auto const _ : state) trip(1);
  exec.fence();  // The views are freed next.
  state.SetBytesProcessed(state.iterations() * networks_count * shape.genes() * 4);
}

BENCHMARK(round_trip)
    ->ArgName("hidden")
    ->Arg(32)
    ->Arg(256)
    ->MinTime(0.1)
    ->UseRealTime()
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace yoke::neural
