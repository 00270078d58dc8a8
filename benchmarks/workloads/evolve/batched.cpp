#include "yoke/evolution/batched.hpp"

#include <benchmark/benchmark.h>

#include "engines/chain.hpp"
#include "transfer/device.hpp"
#include "yoke/evolution/evolution.hpp"

namespace yoke::evolution {
namespace {

// Plays a sample of each generation again in the serial loop, outside the timing.
class CheckedEvaluator final : public Evaluator {
 public:
  explicit CheckedEvaluator(std::shared_ptr<Evaluator> inner)
      : Evaluator(inner->task), inner_(std::move(inner)) {
    oracle = inner_->oracle;
  }

  std::vector<Outcome> evaluate(Genomes const& genomes, std::vector<Trial> const& trials) override {
    auto outcomes = inner_->evaluate(genomes, trials);
    sample_ = {{genomes.policy(trials.back().genome)}};
    trial_ = {0, trials.back().id};
    reward_ = outcomes.back().reward;
    return outcomes;
  }

  bool agrees_with_serial_loop() {
    return inner_->evaluate(sample_, {trial_})[0].reward == reward_;
  }

 private:
  std::shared_ptr<Evaluator> inner_;
  Genomes sample_;
  Trial trial_;
  double reward_ = 0;
};

// Times a whole generation after the first, which allocates and validates.
void measure(benchmark::State& state, std::string const& text, Config config) {
  io::Deck deck(text, "the benchmark's deck");
  model::Creature const creature = model::read_creature(deck);
  model::WorldSettings const world = read_world(deck, creature);
  auto const evaluator =
      std::make_shared<CheckedEvaluator>(make_batched_evaluator(creature, world));
  config.validation_episodes = 1;
  Evolution evolution(config, evaluator);
  evolution.advance();
  for ([[maybe_unused]] auto const _ : state) evolution.advance();
  if (!evaluator->agrees_with_serial_loop())
    return state.SkipWithError("the reward differs from that of a serial loop");
  double const steps =
      evolution.history().at(1, steps_column) - evolution.history().at(0, steps_column);
  neural::Shape const shape = evolution.best_so_far().champion.shape;
  state.counters = {
      {"steps_per_second", {steps, benchmark::Counter::kIsIterationInvariantRate}},
      {"episode_steps", steps / config.population},
      {"broken_episodes", evolution.history().at(1, broken_column)},
      {"episode_bytes", batched_memory(creature, world, {}, {}, shape, 1).episode_bytes}};
}

void batched_walkers(benchmark::State& state) {
  neural::Policy const policy = neural::read_policy("benchmarks/policies/recurrent.json");
  Config config;
  config.population = static_cast<int>(state.range(0));
  config.es.sigma = 0.07F;  // As in inputs/walker.toml.
  config.es.step = 0.1F;
  config.es.fraction = 0.25F;
  config.initial_population = {policy.genome};
  config.initial_stats = {{}, policy.mean, policy.scale};
  measure(state, "", config);
}

void batched_chain(benchmark::State& state) {
  Config config;
  config.population = static_cast<int>(state.range(1));
  measure(state, engines::chain_of(static_cast<int>(state.range(0)), true) + "task.steps = 100",
          config);
}

using Benchmark = benchmark::internal::Benchmark;

void once(Benchmark* family) {
  family->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(batched_walkers)->Apply([](Benchmark* family) {
  once(family->ArgName("episodes"));
  for (int const episodes : {256, 2048}) family->Arg(episodes);
  if (transfer::device_shares_host_memory()) return;
  for (int const episodes : {8192, 32768, 131072}) family->Arg(episodes);
});

BENCHMARK(batched_chain)->Apply([](Benchmark* family) {
  once(family->ArgNames({"bodies", "episodes"}));
  family->ArgsProduct({{8, 16, 32, 64}, {transfer::device_shares_host_memory() ? 256 : 4096}});
});

}  // namespace
}  // namespace yoke::evolution
