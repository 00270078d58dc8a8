#include <benchmark/benchmark.h>

#include "workloads/tasep/runs.hpp"
#include "workloads/tasep/serial.hpp"
#include "workloads/tasep/start.hpp"
#include "yoke/core/stopwatch.hpp"
#include "yoke/transfer/device.hpp"

namespace yoke::tasep {
namespace {

constexpr int long_lattice = 750'000;

// A GPU needs more work for a timing that means something.
double scaled(double time) { return transfer::device_shares_host_memory() ? time : 100 * time; }

void report(benchmark::State& state, Model const& model, double hops, double seconds) {
  state.SetIterationTime(seconds);
  state.counters = {{"hops_per_second", hops / seconds},
                    {"time_per_second", model.time / seconds},
                    {"current", hops / model.time / (model.sites + 1) / model.replicas}};
}

// The sweep, without the set-up and the statistics.
void tasep_sweep(benchmark::State& state, Model const& model) {
  for ([[maybe_unused]] auto const _ : state) {
    auto const simulation = make_simulation(model, {});
    Stopwatch const clock;
    while (!simulation->done()) simulation->advance();
    double const seconds = clock.seconds();
    report(state, model, static_cast<double>(measure(model, simulation->record()).hops), seconds);
  }
}

// Inner bonds go through arithmetic, since a branch on a random site is often mispredicted.
void run_without_branches(SerialLattice& lattice, std::int64_t attempts) {
  std::uint8_t* const occupied = lattice.occupied.data();
  SplitMix random = lattice.random;
  std::uint64_t const sites = lattice.model.sites;
  std::int64_t hops = 0;
  for (; attempts > 0; --attempts) {
    std::uint64_t const word = random();
    std::uint64_t const bond = (word >> 32U) * (sites + 1) >> 32U;
    unsigned const here = occupied[bond];
    unsigned const next = occupied[bond + 1];
    unsigned hop = here & ~next;
    if (bond - 1 < sites - 1) {
      occupied[bond] = here & next;
      occupied[bond + 1] = here | next;
    } else {
      hop &= static_cast<std::uint32_t>(word) * 0x1p-32 <
                     bond_rate(lattice.model, static_cast<int>(bond))
                 ? 1
                 : 0;
      occupied[bond == 0 ? 1 : sites] ^= hop;
    }
    hops += hop;
  }
  lattice.hops += hops;
}

void tasep_serial(benchmark::State& state, bool branches) {
  Model const model = lattice(long_lattice, 0.33, 0.3, 200);
  for ([[maybe_unused]] auto const _ : state) {
    SerialLattice serial(model, 1);
    draw_start(model, 0, serial.occupied.data());
    auto const attempts = static_cast<std::int64_t>(model.time * (model.sites + 1));
    Stopwatch const clock;
    branches ? serial.run(attempts) : run_without_branches(serial, attempts);
    report(state, model, static_cast<double>(serial.hops), clock.seconds());
  }
}

Model ribosomes() {
  Model model = lattice(300, 0.1, 1, scaled(40'000), 8000);
  model.footprint = 10;
  set_rates(model, {1, 0.6F, 2, 0.8F, 1.5F});
  return model;
}

void once(benchmark::internal::Benchmark* family) {
  family->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(tasep_serial, plain, true)->Apply(once);
BENCHMARK_CAPTURE(tasep_serial, branch_free, false)->Apply(once);
BENCHMARK_CAPTURE(tasep_sweep, long, lattice(long_lattice, 0.33, 0.3, scaled(50'000)))->Apply(once);
BENCHMARK_CAPTURE(tasep_sweep, small, lattice(100, 0.33, 0.3, scaled(20'000), 7500))->Apply(once);
BENCHMARK_CAPTURE(tasep_sweep, ribosomes, ribosomes())->Apply(once);
BENCHMARK_CAPTURE(tasep_sweep, brief, lattice(10'000'000, 0.33, 0.3, 100))->Apply(once);

}  // namespace
}  // namespace yoke::tasep
