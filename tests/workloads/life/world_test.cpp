#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <set>

#include "snapshot.hpp"
#include "workloads/life/lineage.hpp"

namespace yoke::life {
namespace {

Model small(bool periodic = true) {
  Model model;
  model.particles = 1200;
  model.creatures = 30;
  model.periodic = periodic;
  model.density = 0.3;
  model.lifespan = 400;
  model.ripe = 1;
  model.regrow = 100;
  model.birth_energy = 40'000;
  return model.resolved();
}

std::int64_t overlaps_by_brute_force(Model const& model, std::vector<Body> const& bodies) {
  auto const apart = [&](int one, int other) {
    std::int64_t const direct = std::abs(one - other);
    return model.periodic ? std::min(direct, std::int64_t{std::llround(model.size * unit)} - direct)
                          : direct;
  };
  std::int64_t overlaps = 0;
  for (auto one = bodies.begin(); one != bodies.end(); ++one) {
    overlaps += std::count_if(one + 1, bodies.end(), [&](Body const& other) {
      std::int64_t const x = apart(one->x, other.x);
      std::int64_t const y = apart(one->y, other.y);
      std::int64_t const reach = one->radius + other.radius;
      return one->radius > 0 && other.radius > 0 && x * x + y * y < reach * reach;
    });
  }
  return overlaps;
}

void expect_contacts(Model const& model, World& world) {
  Snapshot const before(world);
  std::int64_t const expected = overlaps_by_brute_force(model, before.bodies);
  EXPECT_GT(expected, 0);
  EXPECT_EQ(world.overlaps(), expected);
  world.advance(1);
  EXPECT_EQ(world.census()[Count::contacts] - before.census[Count::contacts], expected);
}

TEST(Life, AStepsContactsEqualBruteForce) {
  for (bool const periodic : {true, false}) {
    auto const world = make_world(small(periodic));
    for (int round = 0; round < 8; ++round) {
      expect_contacts(small(periodic), *world);
      world->advance(40);
    }
  }
}

TEST(Life, BodiesAtOnePointAllMeetAndPart) {
  Model model = small();
  model.creatures = 0;
  model.drag = 0;
  model.restitution = 0.3;
  auto const world = make_world(model);
  Snapshot heap(*world);
  for (Body& body : heap.bodies) body.x = body.y = 0;
  heap.put_into(*world);
  EXPECT_EQ(world->overlaps(), 1200 * 1199 / 2);
  for (int round = 0; round < 3; ++round) expect_contacts(model, *world);
  world->advance(300);
  EXPECT_LT(world->overlaps(), 1200 * 1199 / 100);
  for (Count const sum : {Count::momentum_x, Count::momentum_y})
    EXPECT_EQ(world->census()[sum], heap.census[sum]);
}

TEST(Life, CollisionsConserveMomentumExactly) {
  Model model = small();
  model.creatures = 0;
  model.drag = 0;
  model.drift = 0.2;
  auto const world = make_world(model);
  Census const start = world->census();
  world->advance(700);
  EXPECT_GT(world->census()[Count::contacts], 50'000);
  for (Count const sum : {Count::momentum_x, Count::momentum_y}) {
    EXPECT_NE(start[sum], 0);
    EXPECT_EQ(world->census()[sum], start[sum]);
  }
}

TEST(Life, WallsKeepEverythingInside) {
  Model const model = small(false);
  auto const world = make_world(model);
  world->advance(600);
  for (Body const& body : Snapshot(*world).bodies) {
    EXPECT_GE(std::min(body.x, body.y), body.radius);
    EXPECT_LE(std::max(body.x, body.y), model.size * unit - body.radius);
  }
}

TEST(Life, TheBooksBalanceAgainstTheBodiesThemselves) {
  Model const model = small();
  auto const world = make_world(model);
  auto const unexplained = [&] {
    Snapshot const now(*world);
    std::int64_t energy = now.census[Count::spent] + now.census[Count::buried] -
                          now.census[Count::regrown] * model.food_energy;
    std::int64_t creatures = now.census[Count::deaths] - now.census[Count::births];
    for (Body const& body : now.bodies) energy += body.ripe * model.food_energy;
    for (Creature const& creature : now.creatures) {
      energy += creature.alive() ? creature.energy : 0;
      creatures += creature.alive() ? 1 : 0;
    }
    return std::pair(energy, creatures);
  };
  auto const start = unexplained();
  for (int round = 0; round < 20; ++round) {
    world->advance(1 + 7 * round);
    EXPECT_EQ(unexplained(), start);
  }
  for (Count const count : {Count::meals, Count::regrown, Count::births, Count::buried})
    EXPECT_GT(world->census()[count], 0);
}

TEST(Life, ARestoredWorldGoesOnAsTheFirst) {
  auto const first = make_world(small());
  auto const second = make_world(small());
  first->advance(333);
  second->advance(10);
  Snapshot(*first).put_into(*second);
  first->advance(450);
  for (int step = 0; step < 450; ++step) second->advance(1, {1});
  EXPECT_FALSE(first->extinct());
  EXPECT_TRUE(Snapshot(*first).parts() == Snapshot(*second).parts());
  EXPECT_EQ(first->census().counts, second->census().counts);
}

TEST(Life, AFrameShowsTheBodiesOfItsStep) {
  Model const model = small();
  auto const filmed = make_world(model);
  auto const stopped = make_world(model);
  std::vector<int> steps;
  for (int step = 0; step < 300; step += 13) steps.push_back(step);
  Trace const trace = filmed->advance(300, steps);
  ASSERT_EQ(trace.frames.size(), steps.size());
  for (Frame const& frame : trace.frames) {
    stopped->advance(frame.step - stopped->step());
    std::multiset<std::array<int, 3>> expected;
    std::multiset<std::array<int, 3>> shown;
    auto const scaled = [&](int x) { return static_cast<int>(65536.0 * x / (model.size * unit)); };
    for (Body const& body : Snapshot(*stopped).bodies) {
      if (body.radius > 0) expected.insert({scaled(body.x), scaled(body.y), body.ripe});
    }
    for (Sprite const& sprite : frame.sprites)
      shown.insert({sprite.x, sprite.y, sprite.kind == Sprite::food ? 1 : 0});
    EXPECT_TRUE(shown == expected) << frame.step;
  }
}

TEST(Life, TheYoungAreClonesOnlyWithoutMutation) {
  for (double const mutation : {0.0, 0.05}) {
    Model model = small();
    model.mutation = mutation;
    auto const world = make_world(model);
    int sources = 0;
    int weights = 0;
    int sizes = 0;
    int links = 0;
    while (world->step() < 600) {
      for (Birth const& birth : world->advance(1).births) {
        Genome const parent = world->genome(birth.parent_slot);
        Genome const child = world->genome(birth.slot);
        EXPECT_EQ(child.size(), std::size_t{1} * birth.neurons * model.fan_in);
        sizes += parent.size() != child.size() ? 1 : 0;
        for (std::size_t i = 0; i < std::min(parent.size(), child.size()); ++i, ++links) {
          bool const moved = parent[i].source != child[i].source;
          sources += moved ? 1 : 0;
          weights += !moved && parent[i].weight != child[i].weight ? 1 : 0;
          EXPECT_LT(child[i].source, 32 + birth.neurons);
        }
      }
    }
    ASSERT_GT(links, 10'000);
    EXPECT_EQ(sizes > 0, mutation > 0);
    // A quarter of the places hold no link, and so no weight to change.
    EXPECT_NEAR(1.0 * weights / links, mutation * (1 - model.rewiring) * 0.75, mutation / 8);
    EXPECT_NEAR(1.0 * sources / links, mutation * model.rewiring, mutation / 4);
  }
}

TEST(Life, APrunedLineageKeepsEveryAncestorOfTheLiving) {
  Model const model = small();
  auto const world = make_world(model);
  Lineage lineage(model);
  std::vector<std::int64_t> parents(model.creatures, -1);
  std::map<int, std::int64_t> occupants;
  for (int slot = 0; slot < model.creatures; ++slot) occupants[slot] = slot;
  for (int round = 0; round < 10; ++round) {
    auto const births = world->advance(450).births;
    lineage.add(births);
    for (Birth const& birth : births) {
      parents.push_back(occupants.at(birth.parent_slot));
      occupants[birth.slot] = static_cast<std::int64_t>(parents.size()) - 1;
    }
  }
  ASSERT_GT(parents.size(), 400U);
  Snapshot const end(*world);
  for (auto const& [slot, id] : occupants) {
    auto const line = lineage.ancestry({lineage.occupant(slot)});
    ASSERT_EQ(line.size(), end.creatures[slot].generation + 1U);
    EXPECT_EQ(line.back().id, id);
    EXPECT_EQ(line.back().step, end.creatures[slot].born);
    for (auto const& member : line) EXPECT_EQ(member.parent, parents[member.id]);
  }
}

}  // namespace
}  // namespace yoke::life
