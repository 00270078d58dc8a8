#include "model/rules.hpp"

#include <gtest/gtest.h>

#include <set>

#include "model/randomization.hpp"
#include "yoke/core/kokkos.hpp"

namespace yoke::model {
namespace {

// An engine with no physics: all bodies glide along +x, and sink.
struct Glider {
  static constexpr bool is_plain = true;

  [[nodiscard]] YOKE_INLINE Point position(int body) const {
    return {x + 0.1F * static_cast<float>(body), y};
  }
  [[nodiscard]] YOKE_INLINE float angle(int /*body*/) const { return 0.01F * x; }
  [[nodiscard]] YOKE_INLINE Point heading(int /*body*/) const { return {0.8F, 0.6F}; }
  [[nodiscard]] YOKE_INLINE Point velocity(int /*body*/) const { return {speed, -1}; }
  [[nodiscard]] YOKE_INLINE float spin(int /*body*/) const { return 0; }
  [[nodiscard]] YOKE_INLINE Contacts contacts(int /*body*/) const { return ground; }
  [[nodiscard]] YOKE_INLINE float joint_position(int joint) const {
    return 0.1F * static_cast<float>(joint);
  }
  [[nodiscard]] YOKE_INLINE float joint_speed(int /*joint*/) const { return speed; }

  float x, y, speed;
  Contacts ground;
};

struct Played {
  double reward, seen, sum_of_terms;
  int steps;
  physics::Ending ending;
};

YOKE_INLINE Played play(Model const& model, std::uint32_t item) {
  Station stations[200];
  Block blocks[52];
  float efforts[4] = {};
  float observation[24];
  double terms[16] = {};
  RandomId const id{1, Purpose::test_episode, 0, item};
  RandomSequence random(id);
  Terrain const terrain(model.terrain, random, stations, blocks);
  NoiseAndDelay const noise({{0, 0.1F}, {0, 0}}, id);
  Glider world{5, 8, random.uniform(0, 0.2F) * BodyFactors(model, id).mass, {}};
  EpisodeState state{false};
  Rules<Glider> const rules{model, terrain, world, {efforts, observation, terms}, state};
  double seen = 0;
  for (rules.start(); state.ending == physics::Ending::none; rules.post_step()) {
    noise.add_noise(observation, 24, state.steps);
    for (float const value : observation) seen += value;
    for (int i = 0; i < 4; ++i) efforts[i] = MotorCommand(model.joints[i], 0.5F).effort;
    world.x += world.speed;
    world.y -= 0.003F;
    if (world.y < terrain.height_at(world.x)) world.ground.note(true);
  }
  double sum = 0;
  for (int i = 0; i < model.terms; ++i) sum += terms[i];
  return {state.reward, seen, sum, state.steps, state.ending};
}

std::vector<Played> play_in_a_kernel(ModelArrays const& arrays, int episodes) {
  Exec const exec;
  std::vector<std::shared_ptr<void>> views;
  Model const model = arrays.placed_by([&](auto const& values) {
    auto const view = copied(exec, "yoke::test::model", values);
    views.push_back(std::make_shared<std::decay_t<decltype(view)>>(view));
    return view.data();
  });
  DeviceVector<Played> const played("yoke::test::played", episodes);
  Kokkos::parallel_for(
      "yoke::test::play", Range(exec, 0, episodes),
      KOKKOS_LAMBDA(Index item) { played(item) = play(model, item); });
  return to_host(exec, played);
}

TEST(Rules, AKernelGetsTheHostsBits) {
  io::Deck deck("task.creature = 'hardcore'\nvary.mass = [0.5, 1]", "deck");
  ModelArrays const arrays(read_creature(deck), {});
  auto const played = play_in_a_kernel(arrays, 64);
  std::set<physics::Ending> endings;
  for (int item = 0; item < 64; ++item) {
    Played const expected = play(arrays.model, item);
    EXPECT_EQ(played[item].reward, expected.reward);
    EXPECT_EQ(played[item].seen, expected.seen);
    EXPECT_EQ(played[item].steps, expected.steps);
    EXPECT_NEAR(played[item].sum_of_terms, expected.reward, 1e-9);
    endings.insert(played[item].ending);
  }
  EXPECT_EQ(endings.count(physics::Ending::fell) + endings.count(physics::Ending::finished), 2);
}

}  // namespace
}  // namespace yoke::model
