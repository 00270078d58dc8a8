#include <benchmark/benchmark.h>

#include <algorithm>

#include "search/test_functions.hpp"
#include "yoke/core/detail/stopwatch.hpp"

namespace yoke::search {
namespace {

// Times tell(), which ranks, updates and makes the next genomes. The fitness is the first gene.
void search_pgpe(benchmark::State& state) {
  auto const population = static_cast<int>(state.range(0));
  auto const genes = static_cast<int>(state.range(1));
  Exec const exec;
  PgpeSettings settings;
  settings.optimizer = Optimizer::adam;  // As in the peers.
  settings.momentum = 0.9F;
  auto const pgpe = make_pgpe(exec, {1, population, Genome(genes, 0), Genome(genes, 1)}, settings);
  DeviceVector<double> const fitness(labelled(exec, "yoke::benchmark::fitness"), population);
  for ([[maybe_unused]] auto const _ : state) {
    Kokkos::deep_copy(exec, fitness, Kokkos::subview(pgpe->ask(), std::pair(0, population), 0));
    exec.fence();  // The clock starts next.
    Stopwatch const clock;
    pgpe->tell(fitness);
    exec.fence();
    state.SetIterationTime(clock.seconds());
  }
  auto const mean = to_host(exec, row(pgpe->state(), 0));
  if (std::max_element(mean.begin(), mean.end()) != mean.begin())
    state.SkipWithError("the first gene has not grown most");
}

BENCHMARK(search_pgpe)
    ->ArgNames({"population", "genes"})
    ->Args({4096, 10'000})
    ->Iterations(50)
    ->UseManualTime();

void search_cma(benchmark::State& state, Cost const& cost) {
  std::vector<int> counts;
  for ([[maybe_unused]] auto const _ : state) {
    for (int seed = 1; seed <= 11; ++seed)
      counts.push_back(
          evaluations_of_full_cma(cost, static_cast<int>(state.range(0)), seed, 200'000));
  }
  std::sort(counts.begin(), counts.end());
  state.counters["evaluations"] = counts[counts.size() / 2];
}

void sizes(benchmark::internal::Benchmark* family) {
  family->ArgName("genes")->Arg(10)->Arg(40)->Iterations(1)->Repetitions(1);
}

BENCHMARK_CAPTURE(search_cma, sphere, miss)->Apply(sizes);
BENCHMARK_CAPTURE(search_cma, ellipsoid, ellipsoid)->Apply(sizes);
BENCHMARK_CAPTURE(search_cma, rosenbrock, rosenbrock)->Apply(sizes);

}  // namespace
}  // namespace yoke::search
