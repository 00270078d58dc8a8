#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

#include "chain.hpp"
#include "engines/batched/arithmetic.hpp"
#include "scenes.hpp"

namespace yoke::engines {
namespace {

using physics::Ending;

TEST(Batched, ItsSinesAreAccurate) {
  for (float angle = -1e4F; angle < 1e4F; angle += 0.0371F) {
    auto const [cos, sin] = batched::heading_of(angle);
    ASSERT_NEAR(cos, std::cos(double{angle}), 3e-7) << angle;
    ASSERT_NEAR(sin, std::sin(double{angle}), 3e-7) << angle;
    ASSERT_NEAR(math::precise_direction(angle).cos, std::cos(double{angle}), 6e-16) << angle;
    ASSERT_NEAR(math::precise_direction(angle).sin, std::sin(double{angle}), 6e-16) << angle;
  }
}

// The walker's knees buckle in its first steps, which magnifies what differs.
TEST(Batched, EachShippedCreatureOpensAsInBox2D) {
  for (std::string const name : {"walker", "hardcore", "hopper", "quadruped", "worm", "car",
                                 "cartpole", "reacher", "lander", "pusher"}) {
    std::string const text = "task.creature = '" + name + "'\nvary.mass = [0.8, 1.2]";
    std::vector<float> const genes = {1, -1, 0.5F, 0, 2, -0.3F};
    for (std::uint32_t item = 0; item < 4; ++item) {
      Trial const oracle(task_in(Physics::box2d, text), item, genes.data());
      Trial const batched(task_in(Physics::batched, text), item, genes.data());
      for (int const steps : {0, 3}) {
        auto const expected = oracle.after(steps, 0);
        auto const seen = batched.after(steps, 0);
        for (std::size_t i = 0; i < seen.size(); ++i)
          EXPECT_NEAR(seen[i], expected[i], steps == 0 ? 4e-3 : 0.1) << name << " " << i;
      }
    }
  }
}

// The foot's sensor goes by edges: it reads 0 once the foot has left one, though it is on the next.
TEST(Batched, ASlidingFootReportsBox2DsContactEvents) {
  std::string const deck = R"(
body.foot = {box = [0.2, 0.2], position = [0.1, 0.115], friction = 0}
body.rail = {radius = 0.1, position = [0.1, 1]}
joint.drive = {kind = "prismatic", parent = "world", child = "rail", parent_anchor = [0.1, 1], strength = 99, speed = 0.937}
joint.leg = {kind = "prismatic", parent = "rail", child = "foot", parent_anchor = [0, -0.885], axis = [0, 1]}
sensor = {last.reads = "foot.last_contact", any.reads = "foot.contact"}
reward.none.reads = "one"
)";
  Trial const oracle(task_in(Physics::box2d, deck));
  Trial const batched(task_in(Physics::batched, deck));
  int lifted = 0;
  int differing = 0;
  for (int step = 0; step < 200; ++step) {
    auto const seen = batched.after(1, 1);
    differing += seen == oracle.after(1, 1) ? 0 : 1;
    lifted += seen[0] == 0 && seen[1] == 1 ? 1 : 0;
  }
  EXPECT_GT(lifted, 50);
  EXPECT_LE(differing, 2);
}

TEST(Batched, SixtyFourBodiesCurlUpAndHoldTogether) {
  Trial const trial(task_in(Physics::batched, chain_of(64, true)));
  trial.after(300, 1);
  EXPECT_EQ(trial.episode->ending, Ending::none);
  auto const poses = trial.episode->poses();
  auto const end_of = [&](int body, float along) {
    auto const [place, angle] = poses[body];
    return std::pair(place.x + along * std::cos(angle), place.y + along * std::sin(angle));
  };
  for (int i = 1; i < 64; ++i) {
    auto const [ax, ay] = end_of(i - 1, -0.15F);
    auto const [bx, by] = end_of(i, 0.15F);
    EXPECT_LT(std::hypot(ax - bx, ay - by), 0.03) << i;
    for (int j = 0; j < i - 1; ++j) {
      auto const [a, b] = std::pair(poses[i].position, poses[j].position);
      EXPECT_GT(std::hypot(a.x - b.x, a.y - b.y), 0.09) << i << " is inside " << j;
    }
  }
  EXPECT_GT(std::abs(poses[0].angle - poses[63].angle), 2);
}

TEST(Batched, AWorldThatExplodesOrHasTooManyContactsBreaks) {
  auto const ending_of = [](std::vector<std::string> const& changes) {
    Trial const trial(task_in(Physics::batched, chain_of(2, false), changes));
    trial.after(60, 0);
    return trial.episode->ending;
  };
  EXPECT_EQ(ending_of({}), Ending::none);
  EXPECT_EQ(ending_of({"body.s0.density=1e-6", "body.s1.density=1e-6", "body.s0.push=1e6"}),
            Ending::broken);
  std::vector<std::string> plank = {"terrain.kind=flat", "terrain.points=2000",
                                    "terrain.spacing=0.05", "body.s0.box=[3, 0.1]"};
  EXPECT_EQ(ending_of(plank), Ending::none);
  plank.back() = "body.s0.box=[3.4, 0.1]";  // 68 edges need 136 points.
  EXPECT_EQ(ending_of(plank), Ending::broken);
}

// A 24-40-40-4 network that was trained in Gymnasium, where it scores 311.
TEST(Batched, APolicyFromElsewhereCrossesHardcoreInBothEngines) {
  char const* const data = std::getenv("YOKE_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "YOKE_TEST_DATA is not set";
  std::vector<float> const weights =
      nlohmann::json::parse(std::ifstream(io::Path(data) / "policies/bipedhard.json"))[0];
  auto const act = [&](std::vector<float> values) {
    auto weight = weights.begin();
    for (int const units : {40, 40, 4}) {
      std::vector<float> sums(units);
      for (float const value : values) {
        for (float& sum : sums) sum += value * *weight++;
      }
      for (float& sum : sums) sum = math::tanh(sum + *weight++);
      values = sums;
    }
    return values;
  };
  for (Physics const engine : {Physics::box2d, Physics::batched}) {
    auto const task = task_in(engine, "task.creature = 'hardcore'");
    constexpr std::uint32_t episodes = 200;
    double mean = 0;
    for (std::uint32_t item = 0; item < episodes; ++item) {
      Trial const trial(task, item);
      physics::Episode* const episode = trial.episode.get();
      while (episode->ending == Ending::none)
        task->step(&episode, act(trial.after(0, 0)).data(), 1);
      mean += episode->reward / episodes;
    }
    EXPECT_NEAR(mean, 311, 15);
    RecordProperty(engine == Physics::box2d ? "box2d" : "batched", std::to_string(mean));
  }
}

}  // namespace
}  // namespace yoke::engines
