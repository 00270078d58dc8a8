#include "model/terrain.hpp"

#include <box2d/box2d.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "model/anatomy.hpp"

namespace yoke::model {
namespace {

float nearest_hit_by_box2d(HostTerrain const& terrain, Point origin, Point ray) {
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
  cast(terrain.view.points());
  for (auto const& block : terrain.view.blocks()) {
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
    HostTerrain const terrain(settings, random);
    float const x = random.uniform(-5, 87);
    Point const origin{x, terrain.view.height_at(x) + random.uniform(0.3F, 6)};
    std::vector<float> fractions(rays.size());
    terrain.view.scan(
        origin, [&](int i) { return rays[i]; }, sensor.rays, sensor.range, fractions.data());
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
    HostTerrain const terrain(settings, random);
    EXPECT_EQ(terrain.view.blocks().size > 10, obstacles);
    for (auto const& block : terrain.view.blocks())
      EXPECT_GE(block.edge, settings.level_points - 1);
  }
}

TEST(Terrain, ItsBlocksFitTheirRoom) {
  for (std::uint32_t item = 0; item < 7000; ++item) {
    RandomSequence random({1, Purpose::test_episode, 0, item});
    TerrainSettings settings;
    settings.stumps = (item % 7 + 1) % 2 != 0;
    settings.steps = (item % 7 + 1) / 2 % 2 != 0;
    settings.pits = (item % 7 + 1) / 4 != 0;
    settings.level_points = 1;
    settings.points = 2 + static_cast<int>(random.below(60));
    std::vector<Station> stations(settings.points);
    std::vector<Block> blocks(settings.points);
    ASSERT_LE(Terrain(settings, random, stations.data(), blocks.data()).blocks().size,
              Terrain::most_blocks(settings));
  }
}

}  // namespace
}  // namespace yoke::model
