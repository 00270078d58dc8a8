#include "physics/terrain.hpp"

#include <box2d/box2d.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace yoke::physics {
namespace {

float nearest_hit_by_box2d(Terrain const& terrain, Point origin, int ray) {
  float const angle = static_cast<float>(ray) * Terrain::ray_spacing;
  b2Vec2 const from(origin.x, origin.y);
  b2RayCastInput const input{
      from, from + Terrain::ray_range * b2Vec2(std::sin(angle), -std::cos(angle)), 1};
  b2Transform identity;
  identity.SetIdentity();
  float nearest = 1;
  for (int i = 0; i + 1 < Terrain::points; ++i) {
    b2EdgeShape edge;
    edge.SetTwoSided({terrain.point(i).x, terrain.point(i).y},
                     {terrain.point(i + 1).x, terrain.point(i + 1).y});
    b2RayCastOutput hit{};
    if (edge.RayCast(&hit, input, identity, 0)) nearest = std::min(nearest, hit.fraction);
  }
  return nearest;
}

TEST(Terrain, RaysEqualBox2DsOverEveryEdge) {
  for (std::uint32_t item = 0; item < 300; ++item) {
    RandomSequence random({1, Purpose::test_episode, 0, item});
    Terrain const terrain(random);
    float const x = random.uniform(0, 92);
    Point const origin{x, terrain.point(Terrain::edge_at(x)).y + random.uniform(0.3F, 6)};
    std::array<float, Terrain::rays> fractions{};
    terrain.scan(origin, fractions.data());
    for (int ray = 0; ray < Terrain::rays; ++ray) {
      ASSERT_NEAR(fractions[ray], nearest_hit_by_box2d(terrain, origin, ray), 1e-4) << item;
    }
  }
}

}  // namespace
}  // namespace yoke::physics
