#include <algorithm>
#include <cmath>
#include <random>

#include "scenes.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

namespace yoke::engines {
namespace {

using namespace model;
using namespace physics;
using test::is_refused_with;

using Creatures = InEachEngine;
using Variation = InEachEngine;
INSTANTIATE_TEST_SUITE_P(, Creatures, each_engine(), engine_name);
INSTANTIATE_TEST_SUITE_P(, Variation, each_engine(), engine_name);

// 2 kg on a level rail, with a motor of 3 N.
char const* const sled = R"(
[body.sled]
box = [1, 0.5]
mass = 2
[joint.rail]
kind = "prismatic"
parent = "world"
child = "sled"
parent_anchor = [0, 3]
strength = 3
speed = 100
[sensor]
place = {reads = "rail.position"}
speed = {reads = "rail.speed"}
[reward]
progress = {reads = "sled.x", change = true}
)";

TEST_P(Creatures, AMotorAcceleratesAsNewtonSays) {
  EXPECT_NEAR(Trial(task_of(sled)).after(50, 1)[1], 1.5, 1e-4);
  EXPECT_NEAR(Trial(task_of(sled)).after(50, -0.5F)[1], -0.75, 1e-4);
  EXPECT_NEAR(Trial(task_of(sled, {"vary.mass=3"})).after(50, 1)[1], 0.5, 1e-4);
  EXPECT_NEAR(
      Trial(task_of(sled, {"joint.rail.control=speed", "joint.rail.speed=1"})).after(50, 0.25F)[1],
      0.25, 1e-4);
  EXPECT_NEAR(Trial(task_of(sled, {"joint.rail.limits=[-1, 0.3]"})).after(100, 1)[0], 0.3, 0.01);
}

TEST_P(Creatures, APendulumHasThePeriodOfARod) {
  auto const task = task_of(R"(
task.step_seconds = 0.002
task.steps = 10000
body.rod = {box = [0.01, 1], angle = 0.05}
joint.pin = {parent = "world", child = "rod", parent_anchor = [0, 3], child_anchor = [0, 0.5], strength = 1}
sensor.angle.reads = "rod.angle"
reward.none.reads = "one"
)");
  Trial const trial(task);
  for (int crossings = 0; crossings < 5 && trial.episode->ending == Ending::none;)
    crossings += (trial.after(1, 0)[0] < 0) == (crossings % 2 == 0) ? 1 : 0;
  EXPECT_NEAR(trial.episode->steps * 0.002 / 2.25, 2 * M_PI * std::sqrt(2.0 / 3 / 10), 0.005);
}

TEST_P(Creatures, AWheelRollsWithoutSlippingUnlessThereIsNoFriction) {
  std::vector<std::string> const car = {"terrain.kind=flat", "joint.front.strength=0",
                                        "joint.rear.speed=4", "joint.rear.control=speed"};
  auto const speed_with = [&](std::string const& friction) {
    auto changes = car;
    changes.push_back("vary.friction=" + friction);
    return 10 * Trial(task_of("task.creature = 'car'", changes)).after(150, -1)[2];
  };
  EXPECT_NEAR(speed_with("1"), 4 * 0.45, 0.03);
  EXPECT_NEAR(speed_with("0"), 0, 0.03);
}

TEST_P(Creatures, RewardsAndEndsAreThoseOfTheDeck) {
  Trial const arrives(task_of(
      sled, {"end.far.reads=sled.x", "end.far.above=1", "end.far.as=goal", "end.far.bonus=7",
             "reward.cost.reads=effort", "reward.cost.form=square", "reward.cost.weight=-2"}));
  float const place = arrives.after(1000, 0.5F)[0];
  EXPECT_EQ(arrives.episode->ending, Ending::finished);
  EXPECT_NEAR(place, 1.01, 0.02);
  EXPECT_NEAR(arrives.episode->reward, place + 7 - 0.5 * arrives.episode->steps, 1e-5);

  Trial const falls(
      task_of(sled, {"end.late.reads=time", "end.late.above=0.11", "task.fall_penalty=5"}));
  falls.after(1000, 0);
  EXPECT_EQ(falls.episode->ending, Ending::fell);
  EXPECT_EQ(falls.episode->steps, 6);
  EXPECT_NEAR(falls.episode->reward, -5, 1e-6);
}

TEST_P(Creatures, ASlidesLimitsCountFromWhereItStarts) {
  auto const task = task_of(sled, {"body.sled.position=[4, 3]", "joint.rail.limits=[-1, 0.3]"});
  EXPECT_NEAR(Trial(task).after(100, 1)[0], 4.3, 0.01);
  EXPECT_NEAR(Trial(task).after(100, -1)[0], 3, 0.01);
}

TEST_P(Creatures, OnlyARaceIsShapedByDefault) {
  auto const world_of = [](std::vector<std::string> const& changes) {
    io::Deck deck(sled, "deck");
    for (auto const& change : changes) deck.set("reward.progress." + change);
    WorldSettings const world = read_world(deck, read_creature(deck));
    return std::pair(world.stall_steps, world.training_fall_penalty);
  };
  EXPECT_EQ(world_of({}), std::pair(100, 0.0F));
  EXPECT_EQ(world_of({"reads=sled.vx", "change=false"}), std::pair(100, 0.0F));
  for (char const* const change : {"weight=-1", "reads=sled.y", "form=abs", "change=false"})
    EXPECT_EQ(world_of({change}), std::pair(0, 100.0F)) << change;
}

TEST_P(Creatures, EitherEndOfTheTerrainEndsAnEpisodeAndSparesNoCost) {
  auto const task = task_of(
      "task.creature = 'car'",
      {"terrain.kind=flat", "terrain.points=31", "terrain.spacing=0.5", "joint.front.strength=0",
       "joint.rear.speed=8", "end.backwards.below=-99", "reward.effort.reads=one"});
  for (auto const& [action, end] : {std::pair(-1.0F, 10.0), {1.0F, -5.0}}) {
    Trial const trial(task);
    trial.after(750, action);
    EXPECT_EQ(trial.episode->ending, Ending::off_terrain);
    EXPECT_NEAR(trial.episode->reward_terms.at(0), end, 0.1);
    EXPECT_NEAR(trial.episode->reward - trial.episode->reward_terms.at(0), -0.002 * 750, 1e-9);
  }
  Trial const on_a_rail(task_of(sled));
  EXPECT_LT(on_a_rail.after(500, -1)[0], -50);
  EXPECT_THAT([] { task_of("task.creature = 'car'", {"terrain.start=1"}); },
              is_refused_with("body.chassis", "no ground"));
}

TEST_P(Creatures, GenesSetItsSizeAndSoItsMass) {
  auto const task = task_of(sled, {"body.sled.grow_x=[0.5, 1.5]"});
  ASSERT_EQ(task->body_genes(), 1);
  for (float const gene : {-20.0F, 0.0F, 20.0F}) {
    float const factor = 1 + gene / 40;
    Trial const trial(task, 0, &gene);
    EXPECT_NEAR(trial.after(50, 1)[1], 1.5 / factor, 1e-3);
    EXPECT_NEAR(trial.episode->scenery().bodies[0][1].x, 0.5 * factor, 1e-6);
  }
}

TEST_P(Variation, ADelayShiftsTheActionsAndEachEpisodeDrawsItsOwn) {
  EXPECT_EQ(Trial(task_of(sled, {"vary.delay=3"})).after(13, 1), Trial(task_of(sled)).after(10, 1));
  auto const task = task_of(sled, {"vary.delay=[1, 3]"});
  std::vector<int> counts(5);
  for (int item = 0; item < 300; ++item)
    ++counts.at(4 - std::lround(Trial(task, item).after(4, 1)[1] / 0.03));
  EXPECT_EQ(counts[0] + counts[4], 0);
  for (int const delay : {1, 2, 3}) EXPECT_NEAR(counts[delay], 100, 33);
}

TEST_P(Variation, NoiseHasItsDeviationAndLeavesTheWorldAlone) {
  Trial const trial(task_of(sled, {"vary.noise=0.2"}));
  double squares = 0;
  double products = 0;
  constexpr int steps = 1500;
  for (int i = 0; i < steps; ++i) {
    auto const seen = trial.after(1, 0);
    squares += seen[0] * seen[0] / steps;
    products += seen[0] * seen[1] / steps;
  }
  EXPECT_NEAR(std::sqrt(squares), 0.2, 4 * 0.2 / std::sqrt(2 * steps));
  EXPECT_NEAR(products, 0, 4 * 0.04 / std::sqrt(steps));
  EXPECT_NEAR(trial.episode->reward, 0, 1e-6);
}

// Every observation and reward of a batch of episodes under seeded actions.
std::vector<double> flail(Task const& task) {
  std::mt19937 random(5);
  std::vector<std::unique_ptr<Episode>> episodes;
  for (std::uint32_t item = 0; item < 11; ++item)
    episodes.push_back(task.start({1, Purpose::test_episode, 0, item}, Mode::judging));
  std::vector<double> trace;
  std::vector<float> observation(task.observations());
  for (int step = 0; step < 120; ++step) {
    std::vector<Episode*> live;
    for (auto const& episode : episodes) {
      episode->observe(observation.data());
      trace.insert(trace.end(), observation.begin(), observation.end());
      trace.push_back(episode->reward);
      if (episode->ending == Ending::none) live.push_back(episode.get());
    }
    int const count = static_cast<int>(live.size());
    task.step(live.data(), test::uniform_values(random, count * task.actions(), -1, 1).data(),
              count);
  }
  return trace;
}

TEST_P(Creatures, EachShippedOneStepsAlikeFromItsResolvedDeck) {
  for (std::string const name :
       {"walker", "hardcore", "hopper", "quadruped", "worm", "car", "cartpole"}) {
    std::string const text = "task.creature = '" + name + "'\nvary.mass = [0.8, 1.2]";
    auto const trace = flail(*task_of(text));
    io::Deck deck(text, "deck");
    read_world(deck, read_creature(deck));
    EXPECT_TRUE(trace == flail(*task_of(deck.resolved()))) << name;
  }
}

TEST_P(Creatures, WhatBox2DCannotTakeIsRefusedWithItsLine) {
  auto const with = [](std::string const& from, std::string const& to) {
    std::string text = sled;
    return [text = text.replace(text.find(from), from.size(), to)] { task_of(text); };
  };
  auto const shaped = [&](char const* corners) {
    return with("box = [1, 0.5]", std::string("polygon = ") + corners);
  };
  EXPECT_THAT(with("child = \"sled\"", "child = \"slid\""),
              is_refused_with("deck:8", "slid", "\"sled\""));
  EXPECT_THAT(with("mass = 2", "mass = 0"), is_refused_with("deck:4", "body.sled.mass"));
  EXPECT_THAT(with("[1, 0.5]", "[1, 0]"), is_refused_with("deck:3", "body.sled.box"));
  EXPECT_THAT(shaped("[[0, 0], [2, 0], [1, 0.2], [1, 2]]"), is_refused_with("deck:3", "concave"));
  EXPECT_THAT(shaped("[[0, 0], [1, 0], [2, 0]]"), is_refused_with("deck:3"));
  EXPECT_THAT(shaped("[[0, 0], [1, 0], [1, 0.001], [1, 1]]"), is_refused_with("deck:3"));
  EXPECT_THAT(shaped("[[0, 1], [0.6, -0.8], [-0.95, 0.3], [0.95, 0.3], [-0.6, -0.8]]"),
              is_refused_with("deck:3"));
  EXPECT_THAT(shaped("[[0, 0], [1, 0]]"), is_refused_with("deck:3"));
  EXPECT_THAT(with("rail.speed", "rail.sped"), is_refused_with("deck:14", "rail.speed"));
  EXPECT_THAT(with("strength = 3", ""), is_refused_with("lacks a joint"));
}

}  // namespace
}  // namespace yoke::engines
