#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "engines/randomized_task.hpp"
#include "yoke/engines/batched.hpp"
#include "yoke/engines/box2d.hpp"

namespace yoke::engines {

enum class Physics { box2d, batched };

inline std::shared_ptr<physics::Task const> task_in(Physics engine, std::string const& text,
                                                    std::vector<std::string> const& changes = {}) {
  io::Deck deck(text, "deck");
  for (auto const& change : changes) deck.set(change);
  model::Creature const creature = model::read_creature(deck);
  auto* const make = engine == Physics::box2d ? make_box2d_task : make_batched_task;
  auto task =
      randomized(make(creature, read_world(deck, creature)), model::read_randomization(deck));
  deck.refuse_unknown_keys();
  return task;
}

struct InEachEngine : testing::TestWithParam<Physics> {
  static auto task_of(std::string const& text, std::vector<std::string> const& changes = {}) {
    return task_in(GetParam(), text, changes);
  }
};

inline auto each_engine() { return testing::Values(Physics::box2d, Physics::batched); }

inline std::string engine_name(testing::TestParamInfo<Physics> const& info) {
  return info.param == Physics::box2d ? "box2d" : "batched";
}

// An episode in which all motors get the same action.
struct Trial {
  explicit Trial(std::shared_ptr<physics::Task const> played, std::uint32_t item = 0,
                 float const* genes = nullptr)
      : task(std::move(played)),
        episode(task->start_shaped({1, Purpose::test_episode, 0, item}, physics::Mode::judging,
                                   genes)) {}

  std::vector<float> after(int steps, float action) const {  // NOLINT(modernize-use-nodiscard)
    physics::Episode* const one = episode.get();
    std::vector<float> const actions(task->actions(), action);
    for (int i = 0; i < steps && one->ending == physics::Ending::none; ++i)
      task->step(&one, actions.data(), 1);
    std::vector<float> observation(task->observations());
    one->observe(observation.data());
    return observation;
  }

  std::shared_ptr<physics::Task const> task;
  std::unique_ptr<physics::Episode> episode;
};

namespace watched {

enum { x, y, angle, vx, vy, spin, contact };
constexpr double gravity = 10;
constexpr double dt = 0.02;

// The body `it` is watched. A task needs a motor, which here turns a wheel far above.
inline std::string watching(std::string const& scene) {
  std::string text = scene + R"(
body.idler.radius = 0.1
joint.idler = {parent = "world", child = "idler", parent_anchor = [0, 500], strength = 1e-3}
reward.none.reads = "one"
)";
  for (char const* const name : {"x", "y", "angle", "vx", "vy", "spin", "contact"})
    text += fmt::format("sensor.{0}.reads = 'it.{0}'\n", name);
  return text;
}

// `speed_of` takes a slope, a friction and a shape, and returns the body's speed after a second.
template <class SpeedOf>
void expect_sticking_sliding_and_rolling(SpeedOf const& speed_of) {
  constexpr double slope = 0.4;
  double const pull = gravity * std::sin(slope);
  EXPECT_NEAR(speed_of(slope, 1.1 * std::tan(slope), "box = [1, 0.4]"), 0, 1e-3);
  EXPECT_NEAR(speed_of(slope, 0.8 * std::tan(slope), "box = [1, 0.4]"), 0.2 * pull, 0.01);
  EXPECT_NEAR(speed_of(slope, 1, "radius = 0.21"), 2 * pull / 3, 0.03);
}

inline void expect_the_same_way(std::string const& text, float action, double tolerance = 5e-3) {
  Trial const oracle(task_in(Physics::box2d, text));
  Trial const batched(task_in(Physics::batched, text));
  for (int step = 0; step < 100; ++step) {
    auto const expected = oracle.after(1, action);
    auto const seen = batched.after(1, action);
    for (int const i : {x, y, angle}) ASSERT_NEAR(seen[i], expected[i], tolerance) << step << text;
  }
}

}  // namespace watched
}  // namespace yoke::engines
