#include <benchmark/benchmark.h>

#include <map>

#include "transfer/device.hpp"
#include "workloads/tasep/runs.hpp"
#include "workloads/tasep/serial.hpp"
#include "workloads/tasep/start.hpp"
#include "yoke/core/detail/stopwatch.hpp"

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

// On 200,000 sites at most and for a short time, where hops scatter by some tenths of a percent.
bool agrees_with_serial_loop(Model model) {
  model.sites = std::min(model.sites, 200'000);
  model.replicas = 200'000 / model.sites;
  model.time = 200;
  Model halved = model;  // The serial loop takes no rate above 1.
  std::vector<float> rates(model.sites - 1, 0.5F);
  for (std::size_t i = 0; model.rates && i < rates.size(); ++i) rates[i] *= (*model.rates)[i];
  halved.rates = std::make_shared<std::vector<float> const>(rates);
  halved.alphas[0] /= 2;
  halved.betas[0] /= 2;
  double hops = 0;
  for (int replica = 0; replica < model.replicas; ++replica) {
    SerialLattice serial(halved, replica + 1);
    draw_start(model, replica, serial.occupied.data());
    serial.run(static_cast<std::int64_t>(2 * model.time * (model.sites + 1)));
    hops += static_cast<double>(serial.hops);
  }
  return std::abs(static_cast<double>(measure(model, record_of(model)).hops) / hops - 1) < 0.03;
}

// Leaves out the set-up and the statistics.
void time_simulation(benchmark::State& state, Model const& model) {
  for ([[maybe_unused]] auto const _ : state) {
    auto const simulation = make_simulation(model, {});
    Stopwatch const clock;
    while (!simulation->done()) simulation->advance();
    double const seconds = clock.seconds();
    report(state, model, static_cast<double>(measure(model, simulation->record()).hops), seconds);
  }
}

void tasep_sweep(benchmark::State& state, Model const& model) {
  static std::map<int, bool> checked;  // By the sites, once for all repetitions.
  if (checked.count(model.sites) == 0) checked[model.sites] = agrees_with_serial_loop(model);
  if (!checked[model.sites]) return state.SkipWithError("the hops differ from the serial loop's");
  time_simulation(state, model);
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
    if (std::abs(state.counters["current"] / (0.3 * 0.7) - 1) > 0.01)
      state.SkipWithError("the current is not that of the high-density phase");
  }
}

Model ribosomes() {
  Model model = lattice(300, 0.1, 1, scaled(40'000), 8000);
  model.footprint = 10;
  set_rates(model, {1, 0.6F, 2, 0.8F, 1.5F});
  return model;
}

// The peer for attachment and detachment, as attempts: each picks a site, and then a move.
void tasep_serial_langmuir(benchmark::State& state, Model const& model) {
  for ([[maybe_unused]] auto const _ : state) {
    std::vector<std::uint8_t> occupied(model.sites + 2);
    draw_start(model, 0, occupied.data());
    SplitMix random{1};
    double const total = 1 + model.detachment;
    double hops = 0;
    Stopwatch const clock;
    for (auto left = static_cast<std::int64_t>(total * model.time * model.sites); left > 0;
         --left) {
      std::uint64_t const word = random();
      auto const site = static_cast<int>((word >> 32U) * model.sites >> 32U) + 1;
      int const next = site < model.sites ? site + 1 : 1;
      double const share = static_cast<std::uint32_t>(word) * 0x1p-32 * total;
      if (occupied[site] == 0) {
        occupied[site] = share < model.attachment ? 1 : 0;
      } else if (share >= 1) {
        occupied[site] = 0;
      } else if (occupied[next] == 0) {
        std::swap(occupied[site], occupied[next]);
        ++hops;
      }
    }
    report(state, model, hops, clock.seconds());
  }
}

Model langmuir_ring(double time) {
  Model model = ring(long_lattice, long_lattice / 2, time);
  model.attachment = model.detachment = 1e-3;
  return model;
}

// A ring at half filling has a current of 1/4, also where attachment and detachment are equal.
void tasep_ring(benchmark::State& state, Model const& model) {
  time_simulation(state, model);
  if (std::abs(state.counters["current"] / 0.25 - 1) > 0.01)
    state.SkipWithError("the current is not a ring's");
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
BENCHMARK_CAPTURE(tasep_ring, plain, ring(long_lattice, long_lattice / 2, scaled(1000)))
    ->Apply(once);
BENCHMARK_CAPTURE(tasep_ring, langmuir, langmuir_ring(scaled(200)))->Apply(once);
BENCHMARK_CAPTURE(tasep_serial_langmuir, ring, langmuir_ring(200))->Apply(once);

}  // namespace
}  // namespace yoke::tasep
