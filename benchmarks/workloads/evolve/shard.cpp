// One rank's part in a sharded search on many GPUs, for the model of benchmarks/page/scaling.py.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/evolution/batched.hpp"
#include "yoke/evolution/evolution.hpp"

namespace yoke::evolution {
namespace {

// It is rank 0, which has the episodes whose observations count. The other ranks' fitnesses are
// made up from its own, and what it would receive is counted.
class FirstOfMany final : public Evaluator {
 public:
  FirstOfMany(std::shared_ptr<Evaluator> own, int ranks, std::size_t individuals)
      : Evaluator(own->task) {
    local = std::move(own);
    shards.size = ranks;
    shards.allreduce_sum = [this](std::vector<std::int64_t> mine) {
      count(2 * mine.size());  // A reduce-scatter and an allgather.
      return mine;
    };
    shards.allgatherv = [this, individuals](std::vector<double> all) {
      if (all.size() == individuals) {
        all.resize(individuals * shards.size);
        for (std::size_t i = individuals; i < all.size(); ++i) all[i] = all[i - individuals] + 1e-6;
      }
      count(all.size());
      return all;
    };
  }

  std::vector<Outcome> evaluate(Genomes const& genomes, std::vector<Trial> const& trials) override {
    return local->evaluate(genomes, trials);
  }

  double exchanges = 0, bytes = 0;

 private:
  void count(std::size_t words) {
    ++exchanges;
    bytes += 8.0 * static_cast<double>(words);
  }
};

// Times whole generations of Hardcore about the shipped policy, after the first.
void search_shard(benchmark::State& state) {
  constexpr int individuals = 1000;
  io::Deck deck("task.creature = 'hardcore'", "the benchmark's deck");
  model::Creature const creature = model::read_creature(deck);
  auto const ranks = static_cast<int>(state.range(0));
  auto const rank = std::make_shared<FirstOfMany>(
      make_batched_evaluator(creature, read_world(deck, creature)), ranks, individuals);
  neural::Policy const policy = neural::read_policy("benchmarks/policies/hardcore.json");
  Config config;
  config.algorithm = Algorithm::pgpe;
  config.population = individuals * ranks;
  config.episodes = 32;
  config.validate_every = config.generations;
  config.cell = policy.shape.cell;
  config.layers = policy.shape.layers();
  config.pgpe.optimizer = search::Optimizer::adam;  // As in inputs/hardcore.toml.
  config.pgpe.sigma = 0.02F;
  config.pgpe.step = 0;
  config.initial_population = {policy.genome};
  config.initial_stats = {{}, policy.mean, policy.scale};
  Evolution evolution(config, rank);
  evolution.advance();
  rank->exchanges = rank->bytes = 0;
  double slowest = 0;
  for ([[maybe_unused]] auto const _ : state) {
    Stopwatch const clock;
    evolution.advance();
    slowest = std::max(slowest, clock.seconds());
  }
  using benchmark::Counter;
  state.counters = {{"slowest_seconds", slowest},
                    {"exchanges", {rank->exchanges, Counter::kAvgIterations}},
                    {"bytes", {rank->bytes, Counter::kAvgIterations}}};
}

BENCHMARK(search_shard)->Apply([](benchmark::internal::Benchmark* family) {
  family->ArgName("gpus")->Arg(1)->Arg(1000)->Iterations(12)->Repetitions(1)->UseRealTime();
});

}  // namespace
}  // namespace yoke::evolution
