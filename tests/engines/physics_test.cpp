// Simple scenes, in each engine against theory, and in the two against each other.
#include <cmath>

#include "scenes.hpp"

namespace yoke::engines {
namespace {

using namespace watched;

using Scene = InEachEngine;
INSTANTIATE_TEST_SUITE_P(, Scene, each_engine(), engine_name);

std::string const flight = watching("body.it = {box = [1, 0.2], position = [0, 90], push = 99}");
std::string const bounce =
    watching("body.it = {radius = 0.2, position = [0, 3], restitution = 0.7}");
std::string const arm = watching(R"(
body.it = {box = [1, 0.1], mass = 1}
joint.shoulder = {parent = "world", child = "it", parent_anchor = [0, 3], child_anchor = [-0.5, 0], limits = [-0.4, 0.6], strength = 20, speed = 2}
)");

std::string stack() {
  std::string text = "body.it = {box = [1, 0.5], position = [0.05, 2.34], collides = true}\n";
  for (int i = 0; i < 4; ++i) {
    text += fmt::format("body.b{} = {{box = [1, 0.5], position = [{}, {}], collides = true}}\n", i,
                        0.05 * (i % 3), 0.268 + 0.518 * i);
  }
  return watching(text);
}

// A rail with no travel holds the ramp.
std::string on_a_ramp(double slope, double friction, std::string const& shape) {
  return watching(fmt::format(R"(
body.it = {{{3}, position = [{1}, {2}], angle = {0}, friction = {4}, collides = true}}
body.ramp = {{box = [30, 1], position = [0, 20], angle = {0}, friction = {4}}}
joint.post = {{kind = "prismatic", parent = "world", child = "ramp", parent_anchor = [0, 20], limits = [0, 0]}}
)",
                              slope, -0.715 * std::sin(slope), 20 + 0.715 * std::cos(slope), shape,
                              friction));
}

TEST_P(Scene, FreeFlightIsAParabola) {
  Trial const trial(task_of(flight));
  float const pushed = trial.after(0, 0)[vx];
  ASSERT_GT(std::abs(pushed), 0.1);
  auto const seen = trial.after(99, 0);  // The opening step makes 100.
  EXPECT_NEAR(seen[x], pushed * 100 * dt, 1e-4);
  EXPECT_NEAR(seen[vy], -gravity * 100 * dt, 1e-3);
  EXPECT_NEAR(seen[y], 90 - gravity * dt * dt * 100 * 101 / 2, 1e-3);
  EXPECT_EQ(seen[angle], 0);
}

TEST_P(Scene, ABlockSlidesOnlyOnGroundSteeperThanItsFrictionAngle) {
  std::string const hills =
      "terrain = {kind = 'rough', roughness = 20, spacing = 5, level_points = 1}\n";
  auto const ground = Trial(task_of(hills + flight)).episode->scenery().ground;
  auto const rise = [&](std::size_t i) { return ground[i + 1].y - ground[i].y; };
  std::size_t edge = 1;
  for (std::size_t i = 1; i < 20; ++i) edge = std::abs(rise(i)) > std::abs(rise(edge)) ? i : edge;
  double const slope = std::atan(rise(edge) / 5);
  ASSERT_GT(std::abs(slope), 0.15);
  auto const speed_at = [&](double share) {
    double const friction = share * std::abs(std::tan(slope));
    Trial const trial(task_of(
        hills +
        watching(fmt::format(
            "body.it = {{box = [0.8, 0.2], position = [{}, {}], angle = {}, friction = {}}}",
            ground[edge].x + 2.5 - 0.115 * std::sin(slope),
            ground[edge].y + rise(edge) / 2 + 0.115 * std::cos(slope), slope,
            friction * friction / 2.5))));
    auto const seen = trial.after(49, 0);
    return std::hypot(seen[vx], seen[vy]);
  };
  EXPECT_NEAR(speed_at(1.05), 0, 1e-3);
  EXPECT_NEAR(speed_at(0.95), 0.05 * gravity * std::abs(std::sin(slope)), 2e-3);
}

TEST_P(Scene, OnAnotherBodyABlockSticksOrSlidesAndADiscRolls) {
  expect_sticking_sliding_and_rolling([](double slope, double friction, char const* shape) {
    auto const seen = Trial(task_of(on_a_ramp(slope, friction, shape))).after(49, 0);
    return std::hypot(seen[vx], seen[vy]);
  });
}

TEST_P(Scene, ABallReboundsAtItsRestitution) {
  Trial const trial(task_of(bounce));
  float before = 0;
  float after = 0;
  for (int i = 0; i < 100 && after <= 0; ++i) before = std::exchange(after, trial.after(1, 0)[vy]);
  EXPECT_NEAR(before, -std::sqrt(2 * gravity * 2.8), 0.3);
  EXPECT_NEAR(after, -0.7 * (before - gravity * dt), 1e-3);
  auto const at_rest = trial.after(600, 0);
  EXPECT_NEAR(at_rest[y], 0.205, 0.006);
  EXPECT_EQ(at_rest[contact], 1);
}

TEST_P(Scene, BallsOfOneMassExchangeTheirSpeeds) {
  Trial const trial(task_of(watching(R"(
task.gravity = 0
body.it = {radius = 0.5, position = [0, 5], restitution = 1, push = 300, collides = true}
body.left = {radius = 0.5, position = [-2, 5]}
body.right = {radius = 0.5, position = [2, 5]}
)") + "sensor.left.reads = 'left.vx'\nsensor.right.reads = 'right.vx'"));
  float const speed = trial.after(0, 0)[vx];
  ASSERT_GT(std::abs(speed), 1);
  auto const seen = trial.after(60, 0);
  EXPECT_NEAR(seen[vx], 0, 1e-4);
  EXPECT_NEAR(seen[contact + (speed < 0 ? 1 : 2)], speed, 1e-4);
}

TEST_P(Scene, AMotorStopsAtItsLimitOrWhereItsLoadIsTooMuch) {
  Trial const trial(task_of(arm));
  EXPECT_NEAR(trial.after(10, 1)[spin], 2, 1e-3);
  auto const seen = trial.after(40, 1);
  EXPECT_NEAR(seen[angle], 0.6, 1e-3);
  EXPECT_NEAR(seen[spin], 0, 1e-3);
  EXPECT_NEAR(trial.after(50, -1)[angle], -0.4, 1e-3);
  // At that limit, gravity's torque is 5 cos 0.4 = 4.6 N m.
  EXPECT_NEAR(trial.after(20, 4.4F / 20)[angle], -0.4, 1e-3);
  EXPECT_GT(trial.after(20, 4.9F / 20)[angle], -0.35);
}

TEST_P(Scene, AStackComesToRest) {
  Trial const trial(task_of(stack()));
  trial.after(100, 0);
  auto const seen = trial.after(400, 0);
  EXPECT_NEAR(seen[y], 2.25 + 5 * 0.0175, 5 * 0.0025);  // Skins keep boxes 15 to 20 mm apart.
  EXPECT_NEAR(seen[x], 0.05, 2e-3);
  EXPECT_NEAR(std::hypot(seen[vx], seen[vy]), 0, 1e-3);
  EXPECT_EQ(seen[contact], 1);
}

TEST_P(Scene, AWheelsSpringSagsAsItsFrequencySays) {
  Trial const trial(task_of(watching(R"(
body.it.radius = 0.3
joint.strut = {kind = "wheel", parent = "world", child = "it", parent_anchor = [0, 5], frequency = 1}
)")));
  EXPECT_NEAR(trial.after(200, 0)[y], 5 - gravity / (4 * M_PI * M_PI), 2e-3);
}

// The rod moves 100 times its thickness in a step, and falls on edges and on blocks.
TEST_P(Scene, AThinFastRodDoesNotPassThroughTheGround) {
  for (std::uint32_t item = 0; item < 60; ++item) {
    Trial const trial(
        task_of(watching(fmt::format(
                    "task.gravity = 100\n"
                    "terrain = {{kind = ['rough', 'stumps', 'steps', 'pits'], start = -40}}\n"
                    "body.it = {{box = [0.02, 1], position = [0, 70], angle = {}, push = 5}}",
                    0.1 * item)) +
                "sensor.height.reads = 'it.height'"),
        item);
    float lowest = 1;
    for (int step = 0; step < 120; ++step) lowest = std::min(lowest, trial.after(1, 0).back());
    EXPECT_GT(lowest, 0) << item;
    EXPECT_LT(lowest, 1) << item;
  }
}

TEST(Scenes, TheEnginesGoTheSameWay) {
  std::vector<std::pair<std::string, float>> const scenes = {
      {flight, 0},
      {bounce, 0},
      {arm, 0.3F},
      {stack(), 0},
      {on_a_ramp(0.3, 0.2, "polygon = [[-0.5, -0.2], [0, 0.2], [0.6, -0.2]]"), 0},
      {watching("body.it.box = [0.05, 1]\nbody.it.angle = 1\n"
                "joint.pin = {parent = 'world', child = 'it', parent_anchor = [0, 3], "
                "child_anchor = [0, 0.5]}"),
       0}};
  for (auto const& [text, action] : scenes) expect_the_same_way(text, action);
}

}  // namespace
}  // namespace yoke::engines
