#include <benchmark/benchmark.h>

#include "collision/scenes.hpp"

namespace yoke::collision {
namespace {

// From positions in no order to the list of pairs, both on the device.
template <class Real>
void life_pairs(benchmark::State& state) {
  Exec const exec;
  auto const scene =
      scattered<Real>(static_cast<int>(state.range(0)), static_cast<double>(state.range(1)) / 100);
  DeviceScene<Real> const discs(exec, scene);
  Grid<Real> grid(exec, scene.box, scene.size());
  auto const find = [&] {
    grid.build(exec, discs.positions, discs.radii);
    std::size_t const pairs = grid.pairs(exec).size();
    exec.fence();  // The clock is read next.
    return static_cast<double>(pairs);
  };
  state.counters["pairs"] = find();
  for ([[maybe_unused]] auto const _ : state) find();
  state.counters["bytes_per_disc"] = grid.bytes() / scene.size();
}

void sizes(benchmark::internal::Benchmark* family) {
  family->ArgNames({"discs", "cover"})->Args({1'000'000, 10})->Args({1'000'000, 50});
  if (!device_is_host) family->Args({16'000'000, 10});
  family->MinTime(0.1)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_TEMPLATE(life_pairs, float)->Apply(sizes);
BENCHMARK_TEMPLATE(life_pairs, double)->Apply(sizes);

}  // namespace
}  // namespace yoke::collision
