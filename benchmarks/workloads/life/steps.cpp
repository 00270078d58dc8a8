#include <benchmark/benchmark.h>

#include "transfer/device.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/workloads/life.hpp"

namespace yoke::life {
namespace {

std::int64_t energy_on_the_books(Census const& census, Model const& model) {
  return census[Count::held] + census[Count::spent] + census[Count::buried] +
         (census[Count::ripe] - census[Count::regrown]) * model.food_energy;
}

// Early steps, in which nearly all founders still live.
void life_steps(benchmark::State& state, int particles, int creatures, int neurons) {
  Model model;
  model.particles = particles;
  model.creatures = creatures;
  model.neurons = neurons;
  bool const on_host = transfer::device_shares_host_memory();
  int const steps = on_host ? 20'000'000 / particles : 200;
  for ([[maybe_unused]] auto const _ : state) {
    auto const world = make_world(model);
    std::int64_t const energy = energy_on_the_books(world->census(), model);
    world->advance(20);
    Census const census = world->census();
    if (energy_on_the_books(census, model) != energy || census[Count::contacts] == 0)
      return state.SkipWithError("energy is not conserved, or nothing collides");
    Seconds const before = world->seconds();
    Stopwatch const clock;
    world->advance(steps);
    double const seconds = clock.seconds();
    state.SetIterationTime(seconds / steps);
    auto const in_step = [&](Count count) {
      return static_cast<double>(world->census()[count] - census[count]) / steps;
    };
    auto const microseconds = [&, after = world->seconds()](double Seconds::*phase) {
      return 1e6 * (after.*phase - before.*phase) / steps;
    };
    state.counters = {{"steps_per_second", steps / seconds},
                      {"ns_per_particle", 1e9 * seconds / steps / particles},
                      {"population", in_step(Count::lived)},
                      {"contacts", in_step(Count::contacts)},
                      {"collisions_us", microseconds(&Seconds::collisions)},
                      {"senses_us", microseconds(&Seconds::senses)},
                      {"networks_us", microseconds(&Seconds::networks)},
                      {"lives_us", microseconds(&Seconds::lives)}};
  }
}

void once(benchmark::internal::Benchmark* family) {
  family->Iterations(1)->UseManualTime()->Unit(benchmark::kMicrosecond);
}

BENCHMARK_CAPTURE(life_steps, small, 20'000, 200, 32)->Apply(once);
BENCHMARK_CAPTURE(life_steps, million, 1'000'000, 10'000, 128)->Apply(once);
BENCHMARK_CAPTURE(life_steps, large_brains, 100'000, 1000, 4096)->Apply(once);
[[maybe_unused]] auto const* const largest =
    transfer::device_shares_host_memory()
        ? nullptr
        : benchmark::RegisterBenchmark("life_steps/sixteen_million", life_steps, 16'000'000,
                                       160'000, 128) -> Apply(once);

}  // namespace
}  // namespace yoke::life
