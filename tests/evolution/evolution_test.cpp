#include "yoke/evolution/evolution.hpp"

#include <gmock/gmock.h>

#include "steering.hpp"
#include "yoke/engines/box2d.hpp"

namespace yoke::evolution {
namespace {

// Plays Steering in a plain loop, as a user's own evaluator would.
struct Serial final : Evaluator {
  Serial() : Evaluator({1, 1}) {}

  std::vector<Outcome> evaluate(Genomes const& genomes, std::vector<Trial> const& trials) override {
    std::vector<Outcome> outcomes;
    for (Trial const& trial : trials) {
      neural::Controller controller(genomes.policy(trial.genome));
      auto const owned = steering.start(trial.id, physics::Mode::judging);
      physics::Episode* const episode = owned.get();
      for (std::vector<float> observation(1); episode->ending == physics::Ending::none;) {
        episode->observe(observation.data());
        steering.step(&episode, controller.act(observation).data(), 1);
      }
      outcomes.push_back({trial.id.item == nan_item ? NAN : episode->reward, episode->steps});
    }
    return outcomes;
  }

  Steering steering;
  std::uint32_t nan_item = ~0U;
};

Config small(Algorithm algorithm = Algorithm::es) {
  Config config;
  config.algorithm = algorithm;
  config.population = 16;
  config.generations = 12;
  config.validate_every = 5;
  config.hidden = 2;
  if (algorithm == Algorithm::map_elites) config.descriptors = {{"aim", "1", false, -1, 1, 4}};
  return config;
}

std::shared_ptr<Evaluator> stepped() { return make_evaluator(std::make_shared<Steering>()); }

void expect_same(RunResult const& one, RunResult const& other) {
  EXPECT_EQ(one.history.values, other.history.values);
  EXPECT_EQ(one.champion.genome, other.champion.genome);
  EXPECT_EQ(one.elites.genomes, other.elites.genomes);
  EXPECT_EQ(one.test_fitness, other.test_fitness);
}

TEST(EvolutionOnItsOwn, AnEvaluatorOfTheCallersGivesTheBitsOfTheSteppedOne) {
  Config config = small();
  config.normalise = false;
  expect_same(Evolution(config, std::make_shared<Serial>()).run(),
              Evolution(config, stepped()).run());
}

TEST(EvolutionOnItsOwn, CountsARewardThatIsNotFiniteAsBroken) {
  auto const evaluator = std::make_shared<Serial>();
  evaluator->nan_item = 99;  // Only the test has so many.
  RunResult const result = Evolution(small(), evaluator).run();
  EXPECT_EQ(result.broken_episodes, 1);
  EXPECT_EQ(result.test.back().reward, evaluator->task.worst_reward);
}

TEST(EvolutionOnItsOwn, AStopATestAndASnapshotChangeNothing) {
  for (auto const algorithm :
       {Algorithm::es, Algorithm::ga, Algorithm::cma, Algorithm::map_elites}) {
    RunResult const straight = Evolution(small(algorithm), stepped()).run();
    Evolution first(small(algorithm), stepped());
    StopToken const stop;
    EXPECT_THROW(first.run(stop,
                           [&](Evolution const& now) {
                             if (now.generations() == 7) stop.request();
                           }),
                 Interrupted);
    ASSERT_EQ(first.generations(), 7);
    EXPECT_GE(first.finish().best_fitness, first.best_so_far().best_fitness);
    Evolution second(small(algorithm), stepped());
    second.restore(first.snapshot());
    expect_same(first.run(), straight);
    expect_same(second.run(), straight);
  }
}

TEST(EvolutionOnItsOwn, TheLastValidationCanMakeTheChampion) {
  Config config = small();
  config.validate_every = 100;
  Evolution evolution(config, stepped());
  EXPECT_EQ(evolution.run().champion_generation, config.generations);
  EXPECT_EQ(evolution.best_so_far().champion_generation, 0);
}

TEST(EvolutionOnItsOwn, MapElitesRefusesAnEvaluatorWithoutSums) {
  EXPECT_THROW(Evolution(small(Algorithm::map_elites), std::make_shared<Serial>()).run(),
               SettingError);
}

TEST(EvolutionOnItsOwn, BalancesTheCartpoleWithDefaults) {
  io::Deck deck("task.creature = 'cartpole'", "deck");
  model::Creature const creature = model::read_creature(deck);
  Config config;
  config.target = 490;
  auto const task =
      make_evaluator(engines::make_box2d_task(creature, model::read_world(deck, creature)));
  EXPECT_GT(Evolution(config, task).run().test_fitness, 450);
}

}  // namespace
}  // namespace yoke::evolution
