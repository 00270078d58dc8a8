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
  if (algorithm == Algorithm::map_elites || algorithm == Algorithm::cma_mae)
    config.descriptors = {{"aim", "1", false, -1, 1, 4}};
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
  for (auto const algorithm : {Algorithm::es, Algorithm::ga, Algorithm::cma, Algorithm::map_elites,
                               Algorithm::pgpe, Algorithm::full_cma, Algorithm::cma_mae}) {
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

std::vector<double> column_of(io::Table const& history, std::string const& name) {
  auto const& columns = history.columns;
  return history.column(std::find_if(columns.begin(), columns.end(),
                                     [&](auto const& one) { return one.name == name; }) -
                        columns.begin());
}

// Its scores follow a script, whatever the genomes are.
struct Scripted final : Evaluator {
  Scripted() : Evaluator({1, 1}) {}

  std::vector<Outcome> evaluate(Genomes const& genomes, std::vector<Trial> const& trials) override {
    std::vector<Outcome> outcomes;
    for (Trial const& trial : trials) {
      bool const trains = trial.id.purpose == Purpose::training_episode;
      outcomes.push_back(
          {scores.at(trains ? trial.id.generation : easings.size()), 1, physics::Ending::fell});
      judging_is_eased |=
          !trains && (trial.easing.terrain != 1 || trial.easing.steps != Easing().steps);
    }
    if (trials.back().id.purpose != Purpose::training_episode) return outcomes;
    easings.emplace_back(trials.back().easing.terrain, trials.back().easing.steps);
    candidates.push_back(genomes.policy(genomes.rows - 1).genome);
    return outcomes;
  }

  std::vector<double> scores;
  std::vector<std::pair<float, int>> easings;
  std::vector<std::vector<float>> candidates;
  bool judging_is_eased = false;
};

TEST(EvolutionOnItsOwn, TheCurriculumFollowsTheBestScoreAndSparesTheJudging) {
  auto const script = std::make_shared<Scripted>();
  script->scores = {5, 15, 12, 20, 99, 0, 0};
  Config config = small();
  config.generations = 6;
  config.curriculum = {{10, 30}, 0.5F, {100, 500}, 7};
  io::Table const history = Evolution(config, script).run().history;
  EXPECT_THAT(column_of(history, "mean_training_fitness"),
              testing::ElementsAre(5, 15, 12, 20, 99, -7));
  EXPECT_THAT(column_of(history, "curriculum"), testing::ElementsAre(0, 0, 0.25, 0.25, 0.5, 1));
  EXPECT_EQ(script->easings,
            (std::vector<std::pair<float, int>>{
                {0.5F, 100}, {0.5F, 100}, {0.625F, 200}, {0.625F, 200}, {0.75F, 300}, {1, 500}}));
  EXPECT_FALSE(script->judging_is_eased);
}

TEST(EvolutionOnItsOwn, AStalledSearchStartsAfreshAndTheChampionStays) {
  auto const script = std::make_shared<Scripted>();
  script->scores = {1, 0, 7, 0, 6, 0, 7, 0, 2, 0, 3, 0, 0};
  Config config = small();
  config.validate_every = 2;
  config.restart_after = 4;
  RunResult const result = Evolution(config, script).run();
  EXPECT_THAT(column_of(result.history, "restarts"),
              testing::ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1));
  EXPECT_EQ(script->candidates[7], script->candidates[0]);  // Equal scores move nothing.
  EXPECT_NE(script->candidates[8], script->candidates[0]);
  EXPECT_EQ(std::pair(result.best_fitness, result.champion_generation), std::pair(7.0, 2));
}

TEST(EvolutionOnItsOwn, RestartsAndACurriculumResumeAnywhere) {
  Config config = small(Algorithm::pgpe);
  config.generations = 24;
  config.validate_every = 2;
  config.restart_after = 2;
  config.pgpe.step = 1;  // It overshoots, and so stalls.
  config.curriculum = {{-3, 0}, 1, {2, 20}};
  RunResult const straight = Evolution(config, stepped()).run();
  ASSERT_GT(column_of(straight.history, "restarts").back(), 1);
  auto resumed = std::make_unique<Evolution>(config, stepped());
  while (!resumed->done()) {
    resumed->advance();
    auto next = std::make_unique<Evolution>(config, stepped());
    next->restore(resumed->snapshot());
    resumed = std::move(next);
  }
  expect_same(resumed->finish(), straight);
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
