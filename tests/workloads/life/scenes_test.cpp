#include <gmock/gmock.h>

#include <cmath>

#include "snapshot.hpp"

// A few bodies, placed by hand.
namespace yoke::life {
namespace {

using testing::ElementsAre;

constexpr int food = 0;
constexpr int obstacle = 1;
constexpr int first_creature = 2;

class LifeScene : public testing::Test {
 protected:
  static Model tiny() {
    Model model;
    model.particles = 2;
    model.obstacles = 0.5;
    model.creatures = 3;
    model.pool = 4;
    model.size = 200;
    model.periodic = false;
    model.regrow = 1'000'000;
    model.most_neurons = model.neurons = 32;
    return model;
  }

  // Everything is at rest, out of sight of all else, and faces along x.
  LifeScene() : world(make_world(model)), scene(*world) {
    for (int i = 0; i < first_creature + model.creatures; ++i) place(i, 30 * (i + 1), 30);
    for (Creature& creature : scene.creatures) {
      creature.heading = 0;
      creature.radius = unit;
    }
  }

  void place(int body, double x, double y) {
    scene.bodies[body] = {
        static_cast<int>(x * unit), static_cast<int>(y * unit), unit, body == food ? 1 : 0, 0, 0};
  }

  Snapshot after_a_step() {
    scene.put_into(*world);
    world->advance(1);
    return Snapshot(*world);
  }

  std::vector<int> meals() {
    Snapshot const after = after_a_step();
    EXPECT_EQ(after.bodies[food].ripe, 0);
    EXPECT_EQ(after.census[Count::contested], 1);
    return {after.creatures[0].meals, after.creatures[1].meals, after.creatures[2].meals};
  }

  // The first creature's sectors, through neurons that each read one.
  std::map<int, double> sights() {
    scene.put_into(*world);
    Genome genome(std::size_t{1} * model.neurons * model.fan_in);
    for (std::uint16_t input = 0; input < 24; ++input)
      genome[input * model.fan_in] = {input, 1 << neural::Link::weight_bits};
    world->set_genome(0, genome);
    world->advance(1);
    auto const values = recast<std::int16_t>(Snapshot(*world).values);
    std::map<int, double> seen;
    for (int input = 0; input < 24; ++input) {
      if (values[input] != 0) seen[input] = std::atanh(values[input] / 2048.0);
    }
    return seen;
  }

  [[nodiscard]] auto sees(int input, double distance) const {
    return testing::Pair(input, testing::DoubleNear(1 - distance / model.sight, 0.003));
  }

  Model model = tiny();
  std::unique_ptr<World> world;
  Snapshot scene;
};

TEST_F(LifeScene, ContestedFoodGoesToTheNearestAndThenToTheLowestSlot) {
  place(food, 100, 100);
  place(first_creature, 101.75, 100);
  place(first_creature + 1, 100, 101.5);
  place(first_creature + 2, 98.75, 100);
  EXPECT_THAT(meals(), ElementsAre(0, 0, 1));
  place(first_creature + 2, 98.5, 100);
  EXPECT_THAT(meals(), ElementsAre(0, 1, 0));
}

TEST_F(LifeScene, ASectorTurnsWithTheCreatureAndGivesTheCloseness) {
  place(first_creature, 100, 100);
  for (int sector = 0; sector < 8; ++sector) {
    scene.creatures[0].heading = sector * (1 << 28);
    auto const put = [&](int body, int ahead, double distance) {
      double const angle = (sector / 2.0 + ahead + 0.5) * M_PI / 4;
      place(body, 100 + distance * std::cos(angle), 100 + distance * std::sin(angle));
    };
    put(food, sector, 6);
    put(first_creature + 1, 7 - sector, 9);
    put(first_creature + 2, 7 - sector, 3);
    put(obstacle, 2, 11);
    EXPECT_THAT(sights(), ElementsAre(sees(sector, 6), sees(15 - sector, 3), sees(18, 11)));
  }
}

TEST_F(LifeScene, WallsAreSeenButNotSeedsOrWhatIsTooFar) {
  place(first_creature, 195, 100);
  scene.creatures[0].heading = 1 << 28;
  place(food, 190, 100);
  scene.bodies[food].ripe = 0;
  place(obstacle, 186, 109);
  EXPECT_THAT(sights(), ElementsAre(sees(23, 5)));
}

TEST_F(LifeScene, AFullPoolDelaysBirthsUntilADeath) {
  scene.step = 100;
  for (int slot = 0; slot < 3; ++slot) scene.creatures[slot].energy = 3 * model.birth_energy;
  scene = after_a_step();
  EXPECT_EQ(scene.census[Count::births], 1);
  EXPECT_EQ(scene.census[Count::delayed], 2);
  EXPECT_NEAR(scene.creatures[3].energy, 1.5 * model.birth_energy, 200);
  scene.creatures[3].energy = 1;
  scene = after_a_step();
  EXPECT_EQ(scene.census[Count::deaths], 1);
  EXPECT_EQ(scene.census[Count::births], 1);
  EXPECT_EQ(after_a_step().census[Count::births], 2);
}

TEST_F(LifeScene, TheWorldStopsWithItsLastCreature) {
  for (Creature& creature : scene.creatures) creature.born = 7 - model.lifespan;
  scene.put_into(*world);
  Trace const trace = world->advance(500, {7, 8});
  EXPECT_TRUE(world->extinct());
  EXPECT_EQ(world->step(), 7);
  EXPECT_EQ(trace.frames.size(), 1U);
}

}  // namespace
}  // namespace yoke::life
