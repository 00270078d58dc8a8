#include <benchmark/benchmark.h>

#include "core/threads.hpp"
#include "evolution/score.hpp"
#include "scene.hpp"
#include "tape.hpp"
#include "transfer/device.hpp"

namespace yoke::evolution {
namespace {

constexpr char const* cheap_solver =
    "task = {steps = 500, velocity_iterations = 8, position_iterations = 3}";

constexpr Setting walking{512, cheap_solver, "cheap-solver.json"};
constexpr Setting newborn{512, cheap_solver, nullptr};  // Most fall or stall within 100 steps.
constexpr Setting gymnasium{64, "", "gymnasium-solver.json"};

int slots_for(std::int64_t per_thread) {
  return per_thread == Schedule::automatic ? Schedule::automatic
                                           : static_cast<int>(per_thread) * host_threads();
}

// Equal rewards show that two benchmarks played the same episodes.
template <class Play>
void measure(benchmark::State& state, Scene& scene, Play const& play) {
  if (!scene.agrees_with_serial_loop())
    return state.SkipWithError("the reward differs from that of a serial loop");
  scene.timing() = {};
  std::vector<Outcome> outcomes;
  for ([[maybe_unused]] auto const _ : state) outcomes = play();
  Score const score(outcomes);
  auto const& [physics, networks, waiting, search] = scene.timing();
  state.counters = {
      {"steps_per_second", {score.steps, benchmark::Counter::kIsIterationInvariantRate}},
      {"episode_steps", score.steps / scene.episodes()},
      {"reward", score.mean},
      {"networks_share", networks / (physics + networks + waiting)},
      {"waiting_share", waiting / (physics + networks + waiting)}};
}

void generation(benchmark::State& state, Setting const& setting) {
  Schedule const schedule{static_cast<int>(state.range(1)), slots_for(state.range(2))};
  Scene scene(setting, static_cast<int>(state.range(0)), schedule);
  measure(state, scene, [&] { return scene.generation(); });
}

// The arguments count as neural::transfer_names and neural::launch_names do.
void route(benchmark::State& state) {
  Schedule schedule;
  schedule.route = {static_cast<neural::Transfer>(state.range(1)),
                    static_cast<neural::Launch>(state.range(2))};
  Scene scene(walking, static_cast<int>(state.range(0)), schedule);
  measure(state, scene, [&] { return scene.generation(); });
}

void physics_alone(benchmark::State& state, Setting const& setting) {
  Scene scene(setting, static_cast<int>(state.range(0)), {});
  Tape tape(scene.episodes());
  auto const device = scene.device_inference();
  Recorder recorder(*device, scene.actions(), scene.slots(), tape);
  double const reward = Score(scene.play(recorder, scene.slots())).mean;
  Playback playback(tape, scene.actions(), slots_for(state.range(1)));
  measure(state, scene, [&] { return scene.play(playback, slots_for(state.range(1))); });
  if (state.counters["reward"] != reward) state.SkipWithError("the playback went astray");
}

using Benchmark = benchmark::internal::Benchmark;

void whole_generations(Benchmark* family) {
  family->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);
}

// -1 is the program's own choice.
void own_schedule(Benchmark* family, int hidden) {
  whole_generations(family->ArgNames({"hidden", "cohorts", "slots_per_thread"}));
  family->Args({hidden, -1, -1});
}

void schedules(Benchmark* family, int hidden) {
  own_schedule(family, hidden);
  if (!transfer::device_shares_host_memory()) {
    for (int const cohorts : {1, 2, 8}) family->Args({hidden, cohorts, 32});
    family->Args({hidden, 4, 16});
  } else if (hidden < 1024) {
    for (int const slots : {1, 4, 8}) family->Args({hidden, 0, slots});
    family->Args({hidden, 2, 16});
  } else {
    family->Args({hidden, 0, 2})->Repetitions(1);  // Each takes a minute of processor time.
  }
}

void routes(Benchmark* family) {
  whole_generations(family->ArgNames({"hidden", "transfer", "launch"}));
  family->Args({256, 0, 0});
  if (transfer::device_shares_host_memory()) return;
  family->Args({256, 0, 1})->ArgsProduct({{256}, {1, 2}, {0, 1}});
  family->ArgsProduct({{32, 256, 1024}, {0}, {2}})->ArgsProduct({{32, 1024}, {0}, {0}});
}

void slot_counts(Benchmark* family) {
  whole_generations(
      family->ArgNames({"hidden", "slots_per_thread"})->ArgsProduct({{256}, {8, 32}}));
}

BENCHMARK(route)->Apply(routes);
BENCHMARK_CAPTURE(physics_alone, walking, walking)->Apply(slot_counts);
BENCHMARK_CAPTURE(physics_alone, newborn, newborn)->Apply(slot_counts);
BENCHMARK_CAPTURE(generation, walking, walking)->Apply([](auto* all) { schedules(all, 32); });
BENCHMARK_CAPTURE(generation, walking, walking)->Apply([](auto* all) { schedules(all, 256); });
BENCHMARK_CAPTURE(generation, walking, walking)->Apply([](auto* all) { schedules(all, 1024); });
BENCHMARK_CAPTURE(generation, newborn, newborn)->Apply([](auto* all) { own_schedule(all, 256); });
BENCHMARK_CAPTURE(generation, gymnasium, gymnasium)->Apply([](auto* all) { own_schedule(all, 0); });

}  // namespace
}  // namespace yoke::evolution
