#include "workloads/evolve/rollout.hpp"

#include <gtest/gtest.h>

#include <csignal>

#include "steering.hpp"
#include "workloads/evolve/population.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/stop.hpp"
#include "yoke/transfer/device.hpp"

namespace yoke::evolve {
namespace {

using neural::Launch;

class Rollout : public testing::Test {
 protected:
  Rollout() {
    io::Deck deck("evolve = {algorithm = 'ga', population = 2}\ncontroller.cell = 'lstm'", "deck");
    config = read_config(deck, 1);
    for (std::uint32_t item = 0; item < 50; ++item) {
      trials.push_back({1, {1, Purpose::training_episode, 0, item}, physics::Mode::training});
    }
  }

  // Its champion's weights are all in use: it has been a mutant.
  [[nodiscard]] std::unique_ptr<Population> population(Schedule const& schedule) const {
    evolve::Setup setup = {config, {std::make_shared<Steering>(task)}, {}};
    setup.config.schedule = schedule;
    auto made = make_population(setup, 1);
    made->advance({0, 1}, {0, 0}, 1);
    made->crown();
    return made;
  }

  [[nodiscard]] double played_alone(neural::Policy const& policy, Trial const& trial) const {
    neural::Controller controller(policy);
    auto const owned = task.start(trial.id, trial.mode);
    physics::Episode* const episode = owned.get();
    for (std::vector<float> observation(1); episode->ending == physics::Ending::none;) {
      episode->observe(observation.data());
      task.step(&episode, controller.act(observation).data(), 1);
    }
    return episode->reward;
  }

  Steering task;
  Config config;
  std::vector<Trial> trials;
  RolloutTime time;
};

TEST_F(Rollout, EveryScheduleEqualsPlayingEachEpisodeAlone) {
  for (Trial& trial : trials) trial.genome = 0;
  for (auto const& [cohorts, launch] : {std::pair(0, Launch::step),
                                        {1, Launch::step},
                                        {2, Launch::step},
                                        {7, Launch::step},
                                        {2, Launch::graph},
                                        {1, Launch::persistent}}) {
    if (cohorts == 0 && !transfer::device_shares_host_memory()) continue;
    for (int const slots : {1, 5, 80}) {
      auto const players = population({cohorts, slots, {neural::Transfer::mapped, launch}});
      auto const outcomes = roll_out(task, players->champion_controllers(), trials, time);
      for (std::size_t i = 0; i < trials.size(); ++i) {
        ASSERT_EQ(outcomes[i].reward, played_alone(players->champion(), trials[i]))
            << cohorts << " cohorts, " << slots << " slots";
      }
    }
  }
}

TEST_F(Rollout, AFailureOnOneThreadEndsAllAndSpoilsNothing) {
  auto const players = population({2, 16});
  double const expected = roll_out(task, players->controllers(), trials, time).back().reward;
  task.doomed_item = 20;
  task.throws = true;
  EXPECT_THROW(roll_out(task, players->controllers(), trials, time), std::domain_error);
  task.throws = false;
  EXPECT_EQ(roll_out(task, players->controllers(), trials, time).back().reward, expected);
}

TEST_F(Rollout, ARequestToStopInterrupts) {
  request_stop(SIGTERM);
  EXPECT_THROW(roll_out(task, population({2, 16})->controllers(), trials, time), Interrupted);
  request_stop(0);
}

}  // namespace
}  // namespace yoke::evolve
