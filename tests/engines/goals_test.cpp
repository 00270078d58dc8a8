// Scattered starts, relative readings, rays that see bodies and compound ends, in each engine.
#include <gmock/gmock.h>

#include <cmath>

#include "scenes.hpp"

namespace yoke::engines {
namespace {

using namespace watched;
using physics::Ending;

struct Goals : InEachEngine {};
INSTANTIATE_TEST_SUITE_P(, Goals, each_engine(), engine_name);

constexpr int next = contact + 1;  // The first sensor that a test adds.

std::string const scattered = watching(R"(
task.gravity = 0
body.it = {box = [1, 0.2], position = [3, 5], scatter_x = [-1, 2], scatter_y = [0, 1], scatter_angle = [0, 1.5]}
body.leg = {box = [1, 0.1], angle = 0.5}
body.mark = {radius = 0.1, position = [9, 9], static = true, collides = false, scatter_x = [0, 1]}
body.flag = {box = [0.1, 1], static = true, collides = false}
body.bystander = {radius = 0.1, position = [20, 9]}
joint.hip = {parent = "it", child = "leg", parent_anchor = [0.5, 0], child_anchor = [-0.5, 0]}
joint.pole = {kind = "weld", parent = "mark", child = "flag", parent_anchor = [0, 1]}
)") + "sensor.hip.reads = 'hip.position'\n";

TEST_P(Goals, ScatterMovesAGroupAsOneByUniformDraws) {
  auto const task = task_of(scattered);
  constexpr int episodes = 1000;
  double mean = 0;
  double variance = 0;
  double covariance = 0;
  for (std::uint32_t item = 0; item < episodes; ++item) {
    Trial const trial(task, item);
    auto const poses = trial.episode->poses();
    auto const [place, turn] = poses[0];
    ASSERT_TRUE(place.x >= 2 && place.x <= 5 && place.y >= 5 && place.y <= 6 && turn >= 0 &&
                turn <= 1.5);
    ASSERT_NEAR(poses[1].angle, turn + 0.5, 1e-5);
    ASSERT_NEAR(poses[1].position.x, place.x + 0.5 * (std::cos(turn) + std::cos(turn + 0.5)), 1e-5);
    ASSERT_NEAR(poses[1].position.y, place.y + 0.5 * (std::sin(turn) + std::sin(turn + 0.5)), 1e-5);
    ASSERT_NEAR(trial.after(0, 0)[next], 0, 1e-5);
    ASSERT_EQ(poses[3].position.x, poses[2].position.x);
    ASSERT_EQ(poses[4].position.x, 20);
    mean += place.x / episodes;
    variance += (place.x - 3.5) * (place.x - 3.5) / episodes;
    covariance += (place.x - 3.5) * (poses[2].position.x - 9.5) / episodes;
  }
  EXPECT_NEAR(mean, 3.5, 0.1);
  EXPECT_NEAR(variance, 9.0 / 12, 0.08);
  EXPECT_NEAR(covariance, 0, 0.03);
}

TEST(GoalsInBothEngines, AreTheSameAndLeaveTheTerrainAsItWas) {
  for (std::uint32_t item = 0; item < 5; ++item) {
    Trial const oracle(task_in(Physics::box2d, scattered, {"terrain.kind=rough"}), item);
    Trial const batched(task_in(Physics::batched, scattered, {"terrain.kind=rough"}), item);
    for (int body = 0; body < 4; ++body) {
      auto const expected = oracle.episode->poses()[body];
      EXPECT_NEAR(batched.episode->poses()[body].position.y, expected.position.y, 1e-5);
      EXPECT_NEAR(batched.episode->poses()[body].angle, expected.angle, 1e-5);
    }
    Trial const bare(task_in(Physics::box2d, watching("body.it = {radius = 1, position = [0, 5]}"),
                             {"terrain.kind=rough"}),
                     item);
    EXPECT_EQ(oracle.episode->scenery().ground.back().y, bare.episode->scenery().ground.back().y);
  }
}

TEST_P(Goals, AScatteredBodyKeepsItsHeightOverTheGround) {
  auto const task = task_of(watching(R"(
terrain = {kind = "rough", roughness = 5, slope = 0.5, level_points = 1, start = 0}
body.it = {radius = 0.1, position = [10, 7], static = true, scatter_x = [-5, 50]}
)") + "sensor.height.reads = 'it.height'");
  for (std::uint32_t item = 0; item < 20; ++item)
    EXPECT_NEAR(Trial(task, item).after(3, 0)[next], 2, 1e-4);
}

TEST_P(Goals, APendulumTurnsAboutItsHingeAndARailGoesAlong) {
  auto const pendulum = task_of(watching(R"(
terrain = {slope = 0.1, level_points = 1}
body.it = {box = [2, 0.1], scatter_angle = [1, 1], scatter_x = [3, 3]}
joint.pin = {parent = "world", child = "it", parent_anchor = [0, 5], child_anchor = [-1, 0]}
)"));
  EXPECT_NEAR(Trial(pendulum).after(0, 0)[angle], 1, 0.01);
  auto const swung = Trial(pendulum).after(40, 0);
  EXPECT_NEAR(std::hypot(swung[x] - 3, swung[y] - 5.3), 1, 5e-3);
  auto const slid = Trial(task_of(watching(R"(
body.it = {radius = 0.1, scatter_angle = [-0.5, -0.5]}
joint.rail = {kind = "prismatic", parent = "world", child = "it", parent_anchor = [0, 9]}
)")))
                        .after(49, 0);
  EXPECT_NEAR(slid[vx], gravity * std::sin(0.5) * std::cos(0.5), 1e-3);
}

TEST_P(Goals, AReadingFromABodyIsTheDifferenceOfTheTwo) {
  std::string text = watching(R"(
terrain = {slope = 0.1, level_points = 1}
body.it = {box = [1, 0.2], position = [3, 50], angle = 0.2}
body.base = {box = [1, 0.2], position = [0, 54], angle = 1, linear_damping = 1}
thruster.one = {body = "it", anchor = [0.3, 0], strength = 1}
thruster.other = {body = "base", anchor = [-0.1, 0], strength = 2}
)");
  for (char const* const name : {"x", "y", "angle", "vx", "vy", "spin"}) {
    text += fmt::format(
        "sensor.base_{0}.reads = 'base.{0}'\n"
        "sensor.from_{0} = {{reads = 'it.{0}', from = 'base'}}\n",
        name);
  }
  text += R"(
sensor.distance = {reads = "it.distance", from = "base"}
sensor.far = {reads = "it.distance", from = "world"}
sensor.above = {reads = "it.height", from = "base"}
sensor.ahead = {reads = "it.x", from = "base", turns = true}
sensor.rising = {reads = "it.vy", from = "base", turns = true}
)";
  auto const seen = Trial(task_of(text)).after(10, 1);
  auto const relative = [&](int i) { return seen[next + 2 * i + 1]; };
  for (int i = x; i <= spin; ++i) {
    EXPECT_GT(std::abs(relative(i)), 0.1) << i;
    EXPECT_FLOAT_EQ(relative(i), seen[i] - seen[next + 2 * i]) << i;
  }
  float const turn = seen[next + 2 * angle];
  auto const rest = seen.begin() + next + 12;
  EXPECT_NEAR(rest[0], std::hypot(relative(x), relative(y)), 1e-5);
  EXPECT_NEAR(rest[1], std::hypot(seen[x], seen[y]), 1e-4);
  EXPECT_NEAR(rest[2], relative(y) - 0.1 * relative(x), 1e-4);
  EXPECT_NEAR(rest[3], std::cos(turn) * relative(x) + std::sin(turn) * relative(y), 1e-5);
  EXPECT_NEAR(rest[4], std::cos(turn) * relative(vy) - std::sin(turn) * relative(vx), 1e-5);
}

TEST_P(Goals, AContactFromABodyCountsOnlyThatBody) {
  // The ball rolls off a ramp, over the ground, and into a loose crate.
  Trial const trial(task_of(watching(R"(
body.it = {radius = 0.2, position = [-0.8, 1.7], friction = 1, collides = true}
body.ramp = {box = [2, 0.1], position = [0, 1], angle = -0.4, static = true}
body.crate = {box = [0.5, 0.5], position = [6, 0.27]}
)") + R"(
sensor.on_ramp = {reads = "it.contact", from = "ramp"}
sensor.ramp = {reads = "ramp.contact"}
sensor.was_on_ramp = {reads = "ramp.touched", from = "it"}
sensor.hit = {reads = "it.touched", from = "crate"}
)"));
  auto const flags = [&](int steps) {
    auto const seen = trial.after(steps, 0);
    return std::vector<float>(seen.begin() + contact, seen.end());
  };
  EXPECT_THAT(flags(0), testing::ElementsAre(0, 0, 0, 0, 0));
  EXPECT_THAT(flags(30), testing::ElementsAre(1, 1, 1, 1, 0));
  EXPECT_THAT(flags(70), testing::ElementsAre(1, 0, 0, 1, 0));
  EXPECT_THAT(flags(150), testing::ElementsAre(1, 0, 0, 1, 1));
}

TEST_P(Goals, AClockIsASine) {
  Trial const trial(task_of(watching("body.it = {radius = 1, position = [0, 1]}") +
                            "sensor.beat = {reads = 'clock', period = 0.7, phase = 1}"));
  for (int step = 7; step < 1500; step += 7)
    ASSERT_NEAR(trial.after(7, 0)[next], std::sin(2 * M_PI * step * dt / 0.7 + 1), 2e-5) << step;
}

TEST_P(Goals, RaysSeeTheBodiesThatTheyAreToldTo) {
  // They point down, right, up and left, and the body is turned on by a quarter.
  auto const seen_by = [](std::string const& keys) {
    auto const seen = Trial(task_of(watching(R"(
task.gravity = 0
body.it = {radius = 0.1, position = [0, 4], angle = 1.5707963}
body.hand = {radius = 0.3, position = [0, 3]}
body.wall = {box = [2, 2], position = [5, 4], angle = 0.7853982, static = true}
body.ball = {radius = 1, position = [0.6, 9]}
body.mark = {polygon = [[0, 1], [1, -1], [-1, -1]], position = [-3, 4], static = true, collides = false}
joint.arm = {kind = "weld", parent = "it", child = "hand"}
)") + "sensor.eye = {reads = 'it.rays', rays = 4, spacing = 1.5707963, range = 10, scale = 10" +
                                    keys + "}"))
                          .after(0, 0);
    return std::vector<float>(seen.begin() + next, seen.end());
  };
  auto const are = [](std::vector<float> const& metres) {
    return testing::Pointwise(testing::FloatNear(1e-4), metres);
  };
  float const wall = 5 - std::sqrt(2.0F);
  EXPECT_THAT(seen_by(""), are({4, wall, 10, 10}));
  EXPECT_THAT(seen_by(", sees = 'all'"), are({4, wall, 4.2, 2.5}));
  EXPECT_THAT(seen_by(", sees = ['Ball', 'hand']"), are({0.7, 10, 4.2, 10}));
  EXPECT_THAT(seen_by(", sees = 'all', turns = true"), are({wall, 4.2, 2.5, 4}));
}

TEST_P(Goals, AnEndWaitsForItsOtherConditionsAndItsSteps) {
  auto const end_of = [](std::string const& keys) {
    Trial const trial(task_of(watching("body.it = {radius = 1, position = [0, 1]}") + R"(
end.high = {reads = "clock", period = 1, above = 0.5}
end.done = {reads = "time", above = 1.25, also = "high", as = "goal")" +
                              keys + "}"));
    trial.after(500, 0);
    EXPECT_THAT(trial.task->labels().end_conditions, testing::ElementsAre("done"));
    return std::pair(trial.episode->steps, trial.episode->ending);
  };
  // The clock is high in the steps 5 to 20 of each 50, and the time has come from step 63.
  EXPECT_EQ(end_of(""), std::pair(63, Ending::finished));
  EXPECT_EQ(end_of(", steps = 8"), std::pair(70, Ending::finished));
  EXPECT_EQ(end_of(", steps = 16"), std::pair(120, Ending::finished));
  EXPECT_EQ(end_of(", steps = 17"), std::pair(500, Ending::none));
}

TEST_P(Goals, AStaticFirstBodyLeavesTheRaceToTheNext) {
  std::string const text = R"(
body.gate = {radius = 0.1, position = [-50, 9], static = true}
body.it = {radius = 0.5, position = [0, 0.505], friction = 0}
thruster.jet = {body = "it", direction = [1, 0], strength = 9}
sensor.x.reads = "it.x"
reward.progress = {reads = "it.x", change = true}
)";
  auto const task = task_of(text);
  auto const ending_at = [&](float action) {
    auto const episode = task->start({1, Purpose::training_episode}, physics::Mode::training);
    physics::Episode* const one = episode.get();
    while (one->ending == Ending::none) task->step(&one, &action, 1);
    return one->ending;
  };
  EXPECT_EQ(ending_at(0), Ending::stalled);
  EXPECT_EQ(ending_at(1), Ending::off_terrain);
}

}  // namespace
}  // namespace yoke::engines
