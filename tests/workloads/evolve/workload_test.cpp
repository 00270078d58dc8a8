#include "evolution/steering.hpp"
#include "support/files.hpp"
#include "yoke/run/findings.hpp"
#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {
namespace {

using evolution::Steering;

std::unique_ptr<run::Workload> started(std::string const& text, Steering const& task = {}) {
  io::Deck deck(text, "deck");
  return plan_task(deck, 1, std::make_shared<Steering>(task)).start();
}

run::Findings run_to_end(run::Workload& workload) {
  while (!workload.done()) workload.advance();
  test::TemporaryFile const file;
  io::Hdf5Writer arrays(file.path);
  return workload.finish(arrays);
}

class Evolution : public testing::TestWithParam<std::string> {
 protected:
  static std::string deck(int generations) {
    return "controller.hidden = 2\n[evolve]\npopulation = 32\nepisodes = 2\nvalidate_every = 3\n"
           "algorithm = '" +
           GetParam() + "'\ngenerations = " + std::to_string(generations) + "\n";
  }
};

// An action of zero loses a half a step, and an episode has 11.5 steps on average.
constexpr double idle_reward = -5.75;

TEST_P(Evolution, LearnsATaskWithAKnownBest) {
  auto const results = run_to_end(*started(deck(60))).results;
  EXPECT_GT(results["test_fitness"], idle_reward / 10);
  EXPECT_EQ(results["broken_episodes"], 0);
}

TEST_P(Evolution, NaNScoresWorstIsCountedAndStopsNothing) {
  Steering task;
  task.doomed_item = 1;
  auto const workload = started(deck(1), task);
  auto const results = run_to_end(*workload).results;
  // Those who share the doomed episode: a pair in es, and otherwise everyone.
  int const broken = GetParam() == "es" ? 2 : 32;
  EXPECT_EQ(results["broken_episodes"], broken);
  double const mean_training_fitness = workload->history().at(0, 5);
  EXPECT_NEAR(mean_training_fitness, task.worst_reward() * broken / 64 + idle_reward, 5);

  auto const later = run_to_end(*started(deck(60), task)).results;
  EXPECT_EQ(later["broken_episodes"], 60 * broken);
  EXPECT_GT(later["test_fitness"], GetParam() == "es" ? idle_reward / 5 : 2 * idle_reward);
}

TEST_P(Evolution, AResumedRunEqualsAStraightOne) {
  auto const first = started(deck(20));
  for (int i = 0; i < 8; ++i) first->advance();
  auto const second = started(deck(20));
  {
    test::TemporaryFile const file;
    io::Hdf5Writer checkpoint(file.path);
    first->save(checkpoint);
    checkpoint.close();
    second->load(io::Hdf5Reader(file.path));
  }
  EXPECT_EQ(run_to_end(*second).digest, run_to_end(*started(deck(20))).digest);
}

TEST_P(Evolution, ATargetOrAStepLimitEndsTheRunAtOnce) {
  auto const aimed = started(deck(1000) + "target = -3");
  run_to_end(*aimed);
  auto const best = aimed->history().column(2);
  EXPECT_GE(best.back(), -3);
  EXPECT_LT(best.at(best.size() - 2), -3);

  auto const limited = started(deck(1000) + "max_steps = 5000");
  auto const results = run_to_end(*limited).results;
  auto const steps = limited->history().column(1);
  EXPECT_GE(steps.back(), 5000);
  EXPECT_LT(steps.at(steps.size() - 2), 5000);
  EXPECT_GT(results["steps"], steps.back()) << "the last validation and the test count too";
}

INSTANTIATE_TEST_SUITE_P(, Evolution, testing::Values("es", "ga", "cma"),
                         [](auto const& test) { return test.param; });

}  // namespace
}  // namespace yoke::evolve
