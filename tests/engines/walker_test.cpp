#include <gtest/gtest.h>

#include <array>

#include "yoke/engines/box2d.hpp"

namespace yoke::engines {
namespace {

using namespace physics;
using Observation = std::array<float, 24>;
using Action = std::array<float, 4>;

std::unique_ptr<Task> make_walker(model::WorldSettings const& settings) {
  io::Deck empty;
  return make_box2d_task(model::read_creature(empty), settings);
}

std::unique_ptr<Episode> start(Task const& task, std::uint32_t item, Mode mode = Mode::judging) {
  return task.start({1, Purpose::test_episode, 0, item}, mode);
}

Observation observed(Episode const& episode) {
  Observation observation{};
  episode.observe(observation.data());
  return observation;
}

std::unique_ptr<Episode> play_out(Task const& task, Action const& action, Mode mode) {
  auto owned = start(task, 0, mode);
  Episode* const episode = owned.get();
  while (episode->ending == Ending::none) task.step(&episode, action.data(), 1);
  return owned;
}

// The mean over 200 resets of Gymnasium's BipedalWalker-v3. The first push is random, and
// Gymnasium's older Box2D solves joint limits in another way, which shows in the speeds.
TEST(Walker, StartsAsGymnasiumsDoes) {
  Observation const expected = {0.0027F,  -0.0000F, 0.0000F, -0.0160F, 0.0922F, 0.0005F,
                                0.8601F,  0.0009F,  1.0000F, 0.0326F,  0.0005F, 0.8537F,
                                -0.0003F, 1.0000F,  0.4408F, 0.4458F,  0.4614F, 0.4895F,
                                0.5341F,  0.6025F,  0.7091F, 0.8859F,  1.0000F, 1.0000F};
  auto const task = make_walker({});
  constexpr int episodes = 200;
  Observation mean{};
  for (int item = 0; item < episodes; ++item) {
    Observation const observation = observed(*start(*task, item));
    for (int i = 0; i < 24; ++i) mean[i] += observation[i] / episodes;
  }
  for (int i = 0; i < 24; ++i) EXPECT_NEAR(mean[i], expected[i], 1e-3) << i;
}

TEST(Walker, TheRewardIsProgressLessTiltAndEffort) {
  auto const task = make_walker({});
  auto const owned = start(*task, 0);
  Episode* const episode = owned.get();
  auto const standing = [&] {
    Pose const hull = episode->poses()[0];
    return 130.0 * hull.position.x / 30 - 5.0 * std::abs(hull.angle);
  };
  double const at_first = standing();
  Action const action = {0.5F, -3, 0, -0.25F};
  for (int step = 0; step < 10; ++step) task->step(&episode, action.data(), 1);
  EXPECT_NEAR(episode->reward, standing() - at_first - 10 * 0.028 * 1.75, 1e-6);
}

TEST(Walker, OnlyTrainingIsShaped) {
  model::WorldSettings settings;
  settings.training_fall_penalty = 30;
  auto const task = make_walker(settings);
  auto const judged = play_out(*task, {}, Mode::judging);
  auto const trained = play_out(*task, {}, Mode::training);
  EXPECT_EQ(judged->ending, Ending::fell);
  EXPECT_NEAR(trained->reward - judged->reward, 70, 1e-9);

  settings.stall_steps = 5;
  settings.steps = 20;
  auto const impatient = make_walker(settings);
  EXPECT_EQ(play_out(*impatient, {}, Mode::training)->ending, Ending::stalled);
  auto const timed_out = play_out(*impatient, {}, Mode::judging);
  EXPECT_EQ(timed_out->ending, Ending::out_of_time);
  EXPECT_EQ(timed_out->steps, 20);
}

TEST(Walker, NaNBreaksTheEpisode) {
  EXPECT_EQ(play_out(*make_walker({}), {0, NAN, 0, 0}, Mode::judging)->ending, Ending::broken);
}

}  // namespace
}  // namespace yoke::engines
