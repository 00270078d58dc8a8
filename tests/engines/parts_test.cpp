// Static bodies, thrusters, welds, springs, damping and relief, in each engine against theory.
#include <cmath>

#include "scenes.hpp"

namespace yoke::engines {
namespace {

using namespace watched;

struct Parts : InEachEngine {};
INSTANTIATE_TEST_SUITE_P(, Parts, each_engine(), engine_name);

constexpr int next = contact + 1;  // The first sensor that a test adds.

std::string on_a_static_ramp(double slope, double friction, std::string const& shape) {
  return watching(fmt::format(R"(
body.it = {{{3}, position = [{1}, {2}], angle = {0}, friction = {4}}}
body.ramp = {{box = [30, 1], position = [0, 20], angle = {0}, friction = {4}, static = true}}
)",
                              slope, -0.715 * std::sin(slope), 20 + 0.715 * std::cos(slope), shape,
                              friction));
}

std::string const rocket = watching(R"(
body.it = {polygon = [[0, 0], [1, 0], [1, 0.5], [0, 0.5]], position = [0, 50], angle = 0.5, mass = 2}
thruster.main = {body = "it", anchor = [0.9, 0], direction = [0, 3], strength = 8}
)");

std::string const dumbbell = watching(R"(
body.bar = {box = [2, 0.1], mass = 1}
body.it = {radius = 0.1, position = [2, 5.5], mass = 3}
joint.pin = {parent = "world", child = "bar", parent_anchor = [0, 5], child_anchor = [-1, 0]}
joint.bond = {kind = "weld", parent = "bar", child = "it"}
)");

std::string bob(std::string const& keys, std::string const& position = "[0, 8]") {
  return watching(fmt::format(R"(
body.it = {{radius = 0.1, position = {}, mass = 2}}
joint.coil = {{kind = "spring", parent = "world", child = "it", parent_anchor = [0, 10], {}}}
)",
                              position, keys)) +
         "sensor.length.reads = 'coil.position'\nsensor.rate.reads = 'coil.speed'\n";
}

TEST_P(Parts, OnAStaticRampABlockSticksOrSlidesAndADiscRolls) {
  expect_sticking_sliding_and_rolling([](double slope, double friction, char const* shape) {
    Trial const trial(task_of(on_a_static_ramp(slope, friction, shape)));
    auto const seen = trial.after(49, 0);
    EXPECT_EQ(trial.episode->poses()[1].position.y, 20);
    return std::hypot(seen[vx], seen[vy]);
  });
}

// It falls some 50 times the shelf's thickness in a step.
TEST_P(Parts, AThinWallStopsAFastBodyAndAMarkerDoesNot) {
  for (char const* const shape : {"radius = 0.05", "box = [0.05, 0.3], angle = 0.3"}) {
    for (char const* const shelf : {"box = [9, 0.02]", "radius = 0.3"}) {
      std::string const scene = watching(fmt::format(R"(
task.gravity = 50
body.it = {{{}, position = [0, 60], collides = true}}
body.shelf = {{{}, position = [0, 30], static = true}}
)",
                                                     shape, shelf)) +
                                "sensor.hit.reads = 'it.touched'";
      Trial const stopped(task_of(scene));
      Trial const passed(task_of(scene, {"body.shelf.collides=false"}));
      EXPECT_EQ(stopped.after(56, 0)[next], 1) << shape << shelf;
      EXPECT_GT(stopped.after(0, 0)[y], 28.5) << shape << shelf;
      EXPECT_EQ(passed.after(56, 0)[next], 0);
      EXPECT_LT(passed.after(0, 0)[y], 27.5);
    }
  }
}

TEST_P(Parts, AHingeOnAStaticBodyIsOneOnTheWorld) {
  auto const swung = [](char const* holder) {
    return Trial(task_of(watching(fmt::format(R"(
body.post = {{box = [0.5, 0.5], position = [1, 5], static = true, collides = {}}}
body.it.box = [2, 0.1]
joint.pin = {{child = "it", child_anchor = [-1, 0], parent = {}}}
)",
                                              holder[1] == 'p', holder))))
        .after(40, 0);
  };
  auto const expected = swung("'world', parent_anchor = [1, 5]");
  auto const seen = swung("'post'");
  EXPECT_LT(seen[angle], -1);
  for (int const i : {x, y, angle}) EXPECT_NEAR(seen[i], expected[i], 1e-4);
}

TEST_P(Parts, AThrusterGivesItsImpulseAndItsMoment) {
  auto const seen = Trial(task_of(rocket, {"task.gravity=0"})).after(1, 0.5F);
  double const impulse = 4 * dt;
  EXPECT_NEAR(seen[vx], -impulse / 2 * std::sin(0.5), 1e-6);
  EXPECT_NEAR(seen[vy], impulse / 2 * std::cos(0.5), 1e-6);
  EXPECT_NEAR(seen[spin], 0.4 * impulse / (2 * (1 + 0.25) / 12), 1e-5);
  EXPECT_EQ(Trial(task_of(rocket, {"task.gravity=0"})).after(5, -1)[spin], 0);
  auto const reversed = task_of(rocket, {"task.gravity=0", "thruster.main.reverses=true"});
  EXPECT_NEAR(Trial(reversed).after(1, -0.5F)[spin], -seen[spin], 1e-6);
  EXPECT_EQ(reversed->labels().actions, (std::vector<std::string>{"idler", "main"}));
}

TEST_P(Parts, AWeakThrusterKeepsAddingSpeed) {
  auto const task = task_of(rocket, {"task.gravity=0", "thruster.main.anchor=[0.5, 0]"});
  auto const seen = Trial(task).after(200, 1e-3F);
  EXPECT_NEAR(std::hypot(seen[vx], seen[vy]), 8e-3 / 2 * 200 * dt, 1e-5);
}

TEST_P(Parts, AThrusterFollowsItsBodysGrowth) {
  float const gene = 0;
  auto const task = task_of(rocket, {"task.gravity=0", "body.it.grow_x=[1, 3]"});
  EXPECT_NEAR(Trial(task, 0, &gene).after(1, 1)[spin], 0.8 * 8 * dt / (4 * (4 + 0.25) / 12), 1e-5);
}

TEST_P(Parts, DampingGivesATerminalSpeedAndSpin) {
  Trial const trial(task_of(rocket, {"body.it.linear_damping=4", "body.it.angular_damping=8"}));
  EXPECT_NEAR(trial.after(200, 0)[vy], -gravity / 4, 1e-4);
  EXPECT_NEAR(trial.after(100, 1)[spin], 0.4 * 8 / (2 * 1.25 / 12) / 8, 1e-4);
}

TEST_P(Parts, WeldedBodiesSwingAsOne) {
  for (char const* const iterations : {"180", "8"}) {
    Trial const trial(task_of(dumbbell, {std::string("task.velocity_iterations=") + iterations}));
    double const inertia = (4 + 0.01) / 12 + 1 + 3 * (0.005 + 4.25);
    trial.after(9, 0);
    // Its moment has hardly changed by then.
    EXPECT_NEAR(trial.after(0, 0)[spin], -gravity * 7 / inertia * 10 * dt, 0.02) << iterations;
    trial.after(150, 0);
    auto const poses = trial.episode->poses();
    EXPECT_NEAR(poses[1].angle, poses[0].angle, 2e-3);
    EXPECT_NEAR(std::hypot(poses[1].position.x, poses[1].position.y - 5), std::sqrt(4.25), 5e-3);
  }
}

TEST_P(Parts, ASpringSagsAndSwingsAsItsFrequencySays) {
  double const sag = gravity / (4 * M_PI * M_PI);
  auto const at_rest = Trial(task_of(bob("frequency = 1, length = 1.5"))).after(200, 0);
  EXPECT_NEAR(at_rest[y], 8.5 - sag, 2e-3);
  EXPECT_NEAR(at_rest[next], 1.5 + sag, 2e-3);

  Trial const trial(task_of(bob("frequency = 1, damping = 0")));
  std::vector<int> turns;
  for (int step = 0, sign = -1; step < 110; ++step) {
    auto const seen = trial.after(1, 0);
    EXPECT_NEAR(seen[next + 1], -seen[vy], 1e-5);
    if (seen[vy] * static_cast<float>(sign) >= 0) continue;
    sign = -sign;
    turns.push_back(step);
  }
  ASSERT_EQ(turns.size(), 4);
  EXPECT_NEAR(turns[3] - turns[1], 1 / dt, 1);
}

TEST_P(Parts, ASpringWithLimitsAloneIsARope) {
  Trial const trial(task_of(bob("frequency = 0, limits = [-2, 1]")));
  EXPECT_NEAR(trial.after(9, 0)[vy], -gravity * 10 * dt, 1e-4);
  EXPECT_NEAR(trial.after(50, 0)[y], 7, 6e-3);
}

TEST_P(Parts, ASlopeStartsAfterTheLevelPointsAndADiscRollsDownIt) {
  Trial const trial(task_of(watching(R"(
terrain = {slope = -0.25, level_points = 6, start = -100, spacing = 20, points = 50, level = 2}
body.it = {radius = 0.5, position = [4, 1.52], friction = 1}
)")));
  auto const ground = trial.episode->scenery().ground;
  EXPECT_EQ(ground[5].y, 2);
  EXPECT_FLOAT_EQ(ground[45].y, 2 - 0.25F * 40 * 20);
  auto const seen = trial.after(99, 0);
  EXPECT_NEAR(std::hypot(seen[vx], seen[vy]), 2.0 / 3 * gravity * std::sin(std::atan(0.25)) * 2,
              0.05);
}

TEST_P(Parts, ABallSettlesInTheValleyOfAProfile) {
  Trial const trial(task_of(watching(R"(
terrain = {profile = [[-3, 2], [1.5, 0.5], [4, 3]], level = 10}
body.it = {radius = 0.1, position = [-2, 12], linear_damping = 1}
)") + "sensor.height.reads = 'it.height'"));
  auto const ground = trial.episode->scenery().ground;
  EXPECT_EQ(std::tuple(ground.size(), ground.front().x, ground.back().x), std::tuple(19, -5, 4));
  EXPECT_NEAR(trial.after(0, 0)[next], 1.0 / 3, 0.01);
  auto const seen = trial.after(800, 0);
  EXPECT_NEAR(seen[x], 1.5, 0.05);
  EXPECT_NEAR(seen[y], 10.62, 0.02);
}

TEST_P(Parts, ObstaclesOnASlopeReachTheGroundAndStandOverIt) {
  auto const task = task_of(rocket, {"terrain.kind=stumps", "terrain.slope=0.3"});
  auto const scenery = Trial(task).episode->scenery();
  ASSERT_GT(scenery.obstacles.size(), 10);
  for (std::size_t i = 0; i + 1 < scenery.obstacles.size(); ++i) {
    auto const& corners = scenery.obstacles[i];
    auto const ground_at = [&](float at) { return 0.3 * (at - scenery.ground[19].x); };
    EXPECT_NEAR(corners[0].y, ground_at(corners[0].x), 1e-4);
    EXPECT_NEAR(corners[2].y, ground_at(corners[2].x) + corners[2].x - corners[0].x, 1e-4);
  }
}

TEST(PartsInBothEngines, GoTheSameWay) {
  expect_the_same_way(on_a_static_ramp(0.3, 0.2, "polygon = [[-0.5, -0.2], [0, 0.2], [0.6, -0.2]]"),
                      0);
  expect_the_same_way(rocket, 0.4F);
  expect_the_same_way(dumbbell, 0, 0.01);  // Each of its two joints may part by 5 mm.
  expect_the_same_way(bob("frequency = 2, damping = 0.1, child_anchor = [0, 0.1]", "[1, 9]"), 0);
  expect_the_same_way(bob("frequency = 0.5, limits = [-0.2, 0.3]", "[1, 9]"), 0);
  expect_the_same_way(watching(R"(
body.it = {radius = 0.2, position = [0.1, 4], restitution = 0.5, linear_damping = 0.2}
body.boulder = {radius = 1, position = [0, 2], static = true}
)"),
                      0);
}

}  // namespace
}  // namespace yoke::engines
