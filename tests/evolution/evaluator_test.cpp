#include <gtest/gtest.h>

#include "evolution/evaluators.hpp"
#include "steering.hpp"
#include "support/samples.hpp"
#include "yoke/core/kokkos.hpp"
#include "yoke/core/stop.hpp"

namespace yoke::evolution {
namespace {

using neural::Launch;

class Stepped : public testing::Test {
 protected:
  Stepped() {
    std::mt19937 random(3);
    std::vector<float> rows;
    for (int i = 0; i < 2; ++i) {
      neural::Policy& policy =
          on_host.policies.emplace_back(test::random_policy(random, {neural::Cell::lstm, 1, 8, 1}));
      policy.mean = on_host.policies[0].mean;
      policy.scale = on_host.policies[0].scale;
      rows.insert(rows.end(), policy.genome.begin(), policy.genome.end());
    }
    device_rows = copied(Exec(), "yoke::test::genomes", rows);
    on_device = {{on_host.policies[0]}, device_rows.data(), 2, static_cast<int>(rows.size() / 2)};
    for (std::uint32_t item = 0; item < 50; ++item)
      trials.push_back(
          {static_cast<int>(item % 2), {1, Purpose::training_episode, 0, item}, item % 3 > 0});
  }

  void expect_as_played_alone(std::vector<Outcome> const& outcomes) const {
    for (std::size_t i = 0; i < trials.size(); ++i) {
      neural::Controller controller(on_host.policies[trials[i].genome]);
      auto const owned = task->start(trials[i].id, physics::Mode::training);
      physics::Episode* const episode = owned.get();
      std::vector<double> sums = {0, 0};
      for (std::vector<float> observation(1); episode->ending == physics::Ending::none;) {
        episode->observe(observation.data());
        sums = {sums[0] + observation[0], sums[1] + double{observation[0]} * observation[0]};
        task->step(&episode, controller.act(observation).data(), 1);
      }
      ASSERT_EQ(outcomes.at(i).reward, episode->reward);
      ASSERT_EQ(outcomes[i].observation_sums, trials[i].wants_sums ? sums : std::vector<double>());
    }
  }

  std::shared_ptr<Steering> task = std::make_shared<Steering>();
  DeviceVector<float> device_rows;
  Genomes on_host, on_device;
  std::vector<Trial> trials;
};

TEST_F(Stepped, EveryScheduleEqualsPlayingEachEpisodeAlone) {
  for (auto const& [cohorts, launch] : {std::pair(0, Launch::step),
                                        {1, Launch::step},
                                        {2, Launch::step},
                                        {7, Launch::step},
                                        {2, Launch::graph},
                                        {1, Launch::persistent}}) {
    if (cohorts == 0 && !device_is_host) continue;
    for (int const slots : {1, 5, 80}) {
      SCOPED_TRACE(testing::Message() << cohorts << " cohorts, " << slots << " slots");
      SteppedEvaluator evaluator(task, {cohorts, slots, {neural::Transfer::mapped, launch}});
      evaluator.evaluate(on_device, {trials[0]});  // Its slots must then grow.
      expect_as_played_alone(evaluator.evaluate(on_device, trials));
      expect_as_played_alone(evaluator.evaluate(on_host, trials));
    }
  }
}

TEST_F(Stepped, AGenomeComesToTheHostAsItsPolicy) {
  EXPECT_EQ(on_device.policy(1).genome, on_host.policies[1].genome);
  EXPECT_THROW(static_cast<void>(on_device.policy(2)), std::out_of_range);
}

TEST_F(Stepped, AFailureOnOneThreadEndsAllAndSpoilsNothing) {
  auto const evaluator = make_evaluator(task, {2, 16});
  task->doomed_item = 20;
  task->throws = true;
  EXPECT_THROW(evaluator->evaluate(on_device, trials), std::domain_error);
  task->doomed_item = ~0U;
  expect_as_played_alone(evaluator->evaluate(on_device, trials));
}

TEST_F(Stepped, OnlyARequestToItsOwnCallerInterrupts) {
  auto const evaluator = make_evaluator(task, {2, 16});
  StopToken const stop;
  stop.request();
  expect_as_played_alone(evaluator->evaluate(on_device, trials));
  StopScope const scope(stop);
  EXPECT_THROW(evaluator->evaluate(on_device, trials), Interrupted);
}

}  // namespace
}  // namespace yoke::evolution
