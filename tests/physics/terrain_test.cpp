#include "physics/terrain.hpp"

#include <box2d/box2d.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace yoke::physics {
namespace {

float nearest_hit_by_box2d(Terrain const& terrain, Point origin, Point ray) {
  b2RayCastInput const input{{origin.x, origin.y}, {origin.x + ray.x, origin.y + ray.y}, 1};
  b2Transform identity;
  identity.SetIdentity();
  float nearest = 1;
  auto const cast = [&](std::vector<Point> const& line) {
    for (std::size_t i = 0; i + 1 < line.size(); ++i) {
      b2EdgeShape edge;
      edge.SetTwoSided({line[i].x, line[i].y}, {line[i + 1].x, line[i + 1].y});
      b2RayCastOutput hit{};
      if (edge.RayCast(&hit, input, identity, 0)) nearest = std::min(nearest, hit.fraction);
    }
  };
  cast(terrain.points());
  for (auto const& block : terrain.blocks()) {
    auto corners = block.corners();
    corners.push_back(corners[0]);
    cast(corners);
  }
  return nearest;
}

TerrainSettings settings_with(bool obstacles) {
  TerrainSettings settings;
  settings.rough = true;
  settings.stumps = settings.steps = settings.pits = obstacles;
  return settings;
}

TEST(Terrain, RaysInAllDirectionsEqualBox2DsOverEveryEdge) {
  Sensor sensor;
  sensor.rays = 41;
  sensor.ray_spacing = 0.15F;
  sensor.range = 5.3F;
  auto const rays = rays_of(sensor);
  for (std::uint32_t item = 0; item < 200; ++item) {
    RandomSequence random({1, Purpose::test_episode, 0, item});
    TerrainSettings const settings = settings_with(item % 2 == 0);
    Terrain const terrain(settings, random);
    float const x = random.uniform(-5, 87);
    Point const origin{x, terrain.height_at(x) + random.uniform(0.3F, 6)};
    std::vector<float> fractions(rays.size());
    terrain.scan(origin, rays.data(), sensor.rays, sensor.range, fractions.data());
    for (int ray = 0; ray < sensor.rays; ++ray) {
      ASSERT_NEAR(fractions[ray], nearest_hit_by_box2d(terrain, origin, rays[ray]), 2e-4)
          << item << ' ' << ray;
    }
  }
}

TEST(Terrain, HasObstaclesOnlyWhereAskedAndNoneAtTheStart) {
  for (bool const obstacles : {false, true}) {
    RandomSequence random({1, Purpose::test_episode});
    TerrainSettings const settings = settings_with(obstacles);
    Terrain const terrain(settings, random);
    EXPECT_EQ(terrain.blocks().size() > 10, obstacles);
    for (auto const& block : terrain.blocks()) EXPECT_GE(block.edge, settings.level_points - 1);
  }
}

}  // namespace
}  // namespace yoke::physics
