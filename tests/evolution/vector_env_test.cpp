// A VectorEnv against its serial reference, which is the same engine as a plain Task.
#include "yoke/evolution/vector_env.hpp"

#include <gtest/gtest.h>

#include <random>

#include "engines/scenes.hpp"
#include "yoke/core/kokkos.hpp"

namespace yoke::evolution {
namespace {

using engines::Physics;
using physics::Ending;

// An array where the environments run.
template <class T, class Space>
struct Rows {
  explicit Rows(int size) : view("yoke::test::rows", size) {}
  [[nodiscard]] auto read() const { return Kokkos::create_mirror_view_and_copy(HostSpace(), view); }

  Vector<T, Space> view;
};

template <class Space>
void expect_serial_bits(std::string const& text, Physics engine, int envs, bool restarts,
                        int steps = 130) {
  SCOPED_TRACE(text);
  io::Deck deck(text, "deck");
  model::Creature const creature = model::read_creature(deck);
  VectorEnvSettings settings = {envs};
  if (engine == Physics::box2d) settings.engine = VectorEnvSettings::Engine::box2d;
  settings.on_gpu = !std::is_same_v<Space, HostSpace>;
  auto const task = task_in(engine, text);
  settings.body_genes.assign(task->body_genes(), 0.5F);
  auto const env = make_vector_env(creature, read_world(deck, creature),
                                   model::read_randomization(deck), settings);
  int const inputs = task->observations();
  int const outputs = task->actions();
  Rows<float, Space> const observations(envs * inputs);
  Rows<float, Space> const actions(envs * outputs);
  Rows<float, Space> const rewards(envs);
  Rows<bool, Space> const terminated(envs);
  Rows<bool, Space> const truncated(envs);
  Rows<int, Space> const endings(envs);
  std::vector<std::uint32_t> played(envs);
  std::vector<std::unique_ptr<physics::Episode>> episodes(envs);
  auto const start = [&](int i) {
    episodes[i] = task->start_shaped(VectorEnv::episode_id(i, played[i]++), physics::Mode::judging,
                                     settings.body_genes.data());
  };
  for (int i = 0; i < envs; ++i) start(i);
  env->reset(nullptr, observations.view.data());
  std::mt19937 random(1);
  int ends = 0;
  for (int step = 0; step < steps; ++step) {
    std::vector<float> given(actions.view.size());
    for (float& action : given) action = std::uniform_real_distribution<float>(-1.2F, 1.2F)(random);
    Kokkos::deep_copy(actions.view, Vector<float, HostSpace>(given.data(), given.size()));
    env->step(actions.view.data(), restarts,
              {observations.view.data(), rewards.view.data(), terminated.view.data(),
               truncated.view.data(), endings.view.data()});
    auto const seen = observations.read();
    auto const earned = rewards.read();
    auto const over = terminated.read();
    auto const cut = truncated.read();
    auto const why = endings.read();
    for (int i = 0; i < envs; ++i) {
      double reward = 0;
      if (physics::Episode* const one = episodes[i].get(); one->ending == Ending::none) {
        reward -= one->reward;
        task->step(&one, &given[i * outputs], 1);
        reward += one->reward;
        ends += one->ending == Ending::none ? 0 : 1;
      } else if (restarts) {
        start(i);
      }
      physics::Episode const& episode = *episodes[i];
      std::vector<float> expected(inputs);
      episode.observe(expected.data());
      ASSERT_EQ(std::vector(&seen(i * inputs), &seen(i * inputs) + inputs), expected)
          << step << ", " << i;
      ASSERT_NEAR(earned(i), reward, 1e-6 * std::max(1.0, std::abs(reward)));
      ASSERT_EQ(cut(i), episode.ending == Ending::out_of_time);
      ASSERT_EQ(over(i), episode.ending != Ending::none && !cut(i));
      if (episode.ending != Ending::fell) continue;
      ASSERT_EQ(env->endings.at(why(i)), creature.names.ends.at(episode.end_condition));
    }
  }
  EXPECT_GE(ends, envs);
  Film const film = env->snapshot(envs - 1);
  EXPECT_EQ(film.frames.at(0).poses.back().position.x, episodes.back()->poses().back().position.x);
  EXPECT_EQ(film.scenery.ground.back().y, episodes.back()->scenery().ground.back().y);
}

template <class Space>
void expect_serial_bits_of_all(Physics engine, int envs) {
  for (std::string const name : {"hardcore", "worm", "cartpole", "lander", "pusher"}) {
    std::string const text = "task = {steps = 90, creature = '" + name + "'}\n";
    expect_serial_bits<Space>(text, engine, envs, false);
    expect_serial_bits<Space>(text + "vary = {mass = [0.8, 1.2], noise = [0, 0.1], delay = [0, 3]}",
                              engine, envs, true);
  }
}

TEST(VectorEnv, CoresGetTheSerialBits) {
  for (int const envs : {1, 19}) expect_serial_bits_of_all<HostSpace>(Physics::batched, envs);
  expect_serial_bits_of_all<HostSpace>(Physics::box2d, 3);
}

TEST(VectorEnv, AGpuGetsTheSerialBits) {
  if (device_is_host) GTEST_SKIP() << "this is the OpenMP build";
  expect_serial_bits_of_all<DeviceSpace>(Physics::batched, 37);
  // With so many observations, a full team does not fit the scratch memory.
  std::string const rays = "{reads = 'hull.rays', rays = 244, spacing = 0.01}";
  expect_serial_bits<DeviceSpace>("task.steps = 2\nsensor.a = " + rays + "\nsensor.b = " + rays,
                                  Physics::batched, 33'000, true, 4);
}

}  // namespace
}  // namespace yoke::evolution
