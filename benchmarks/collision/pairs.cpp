#include <benchmark/benchmark.h>

#include "collision/scenes.hpp"

namespace yoke::collision {
namespace {

template <class Real>
bool finds_all_pairs(Exec const& exec, Scene<Real> const& scene) {
  DeviceScene<Real> const discs(exec, scene);
  Grid<Real> grid(exec, scene.box, scene.size());
  grid.build(exec, discs.positions, discs.radii);
  return grid.pairs(exec).size() == scene.brute_force().size();
}

// From positions in no order to the list of pairs, both on the device.
template <class Real>
void life_pairs(benchmark::State& state) {
  Exec const exec;
  double const cover = static_cast<double>(state.range(1)) / 100;
  if (!finds_all_pairs(exec, scattered<Real>(5000, cover)))
    return state.SkipWithError("the pairs are not as many as by brute force");
  auto const scene = scattered<Real>(static_cast<int>(state.range(0)), cover);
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
