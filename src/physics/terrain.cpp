#include "terrain.hpp"

#include <algorithm>
#include <array>

#include "geometry.hpp"

namespace yoke::physics {
namespace {

float share_before(Terrain::Block const& block, Point origin, Point ray) {
  float enters = 0;
  float leaves = 1;
  auto const clip = [&](float low, float high, float along) {
    if (along == 0) return low <= 0 && high >= 0;
    enters = std::max(enters, std::min(low / along, high / along));
    leaves = std::min(leaves, std::max(low / along, high / along));
    return enters <= leaves;
  };
  Point const low = block.low - origin;
  Point const high = block.high - origin;
  return clip(low.x, high.x, ray.x) && clip(low.y, high.y, ray.y) ? enters : 1;
}

}  // namespace

// Stretches of ground alternate with obstacles, whose sizes are BipedalWalkerHardcore's.
Terrain::Terrain(TerrainSettings const& settings, RandomSequence& random) : settings_(settings) {
  std::array<void (Terrain::*)(RandomSequence&, double&), 3> obstacles{};
  std::uint32_t kinds = 0;
  if (settings.stumps) obstacles[kinds++] = &Terrain::add_stump;
  if (settings.steps) obstacles[kinds++] = &Terrain::add_steps;
  if (settings.pits) obstacles[kinds++] = &Terrain::add_pit;
  height_.reserve(settings.points);
  auto const laid = [&] { return static_cast<int>(height_.size()); };
  double offset = 0;
  double slope = 0;
  for (int stretch_end = settings.level_points; laid() < settings.points;) {
    if (laid() == stretch_end) {
      if (kinds > 0) (this->*obstacles[random.below(kinds)])(random, offset);
      stretch_end = laid() + 5 + static_cast<int>(random.below(5));
    } else if (settings.rough) {
      slope = 0.8 * slope + (offset == 0 ? 0 : std::copysign(0.01, -offset) * settings.roughness);
      if (laid() > settings.level_points)
        slope += random.uniform(-1, 1) / 30.0 * settings.roughness;
      offset += slope;
    }
    add_point(offset);
  }
  height_.resize(settings.points);
  while (!blocks_.empty() && blocks_.back().edge > settings.points - 2) blocks_.pop_back();
}

void Terrain::add_point(double offset) {
  height_.push_back(static_cast<float>(settings_.level + offset));
}

void Terrain::add_block(int edges_ahead, float edges_wide, double bottom, double top) {
  int const edge = static_cast<int>(height_.size()) + edges_ahead;
  blocks_.push_back(
      {{x_of(edge), static_cast<float>(settings_.level + bottom)},
       {x_of(edge) + edges_wide * settings_.spacing, static_cast<float>(settings_.level + top)},
       edge});
}

void Terrain::add_stump(RandomSequence& random, double& offset) {
  int const size = 1 + static_cast<int>(random.below(2));
  add_block(0, static_cast<float>(size), offset, offset + size * obstacle_unit());
  for (int i = 0; i < size; ++i) add_point(offset);
}

// The blocks lie on a ramp.
void Terrain::add_steps(RandomSequence& random, double& offset) {
  int const sign = random.below(2) == 0 ? 1 : -1;
  int const steps = 3 + static_cast<int>(random.below(2));
  double const rise = sign * obstacle_unit();
  for (int step = 0; step < steps; ++step) {
    double const top = offset + step * rise;
    add_block(step * widest_block, widest_block, top - obstacle_unit(), top);
  }
  double const foot = offset;
  add_point(foot);
  for (int i = 1; i < steps * widest_block; ++i) {
    offset = foot + (i - sign) * rise / widest_block;
    add_point(offset);
  }
}

void Terrain::add_pit(RandomSequence& random, double& offset) {
  int const width = 3 + static_cast<int>(random.below(2));
  double const floor = offset - 4 * obstacle_unit();
  add_block(0, 1, floor, offset);
  add_block(width, 1, floor, offset);
  add_point(offset);
  for (int i = 0; i < width; ++i) add_point(floor);
  add_point(offset);
}

std::vector<Point> Terrain::points() const {
  std::vector<Point> all(height_.size());
  for (int i = 0; i < settings_.points; ++i) all[i] = point(i);
  return all;
}

std::vector<Terrain::Block>::const_iterator Terrain::first_block_near(int edge) const {
  return std::partition_point(blocks_.begin(), blocks_.end(),
                              [&](Block const& block) { return block.edge + widest_block < edge; });
}

float Terrain::height_at(float x) const {
  int const edge = edge_at(x);
  float const along = math::clamp((x - x_of(edge)) / settings_.spacing, 0, 1);
  float height = height_[edge] + along * (height_[edge + 1] - height_[edge]);
  for (auto block = first_block_near(edge); block != blocks_.end() && block->low.x <= x; ++block) {
    if (x <= block->high.x) height = std::max(height, block->high.y);
  }
  return height;
}

// Seen from above a height field, a shallower ray hits further on. So one walk along the ground
// serves a whole fan, at a twentieth of the cost of asking Box2D's tree for each ray.
void Terrain::scan(Point origin, Point const* rays, int count, float range, float* fraction) const {
  int const first = edge_at(origin.x - range);
  int const last = edge_at(origin.x + range);
  int const home = edge_at(origin.x);
  int edge = home;
  for (int i = 0; i < count; ++i) {
    Point const ray = rays[i];
    if (i == 0 || rays[i - 1].x < 0 || ray.x < 0 || cross(rays[i - 1], ray) < 0) edge = home;
    if (ray.x >= 0) {
      while (edge <= last && cross(ray, point(edge + 1) - origin) < 0) ++edge;
    } else {
      while (edge >= first && cross(ray, point(edge) - origin) > 0) --edge;
    }
    fraction[i] = 1;
    if (edge < first || edge > last) continue;
    Point const near = point(edge) - origin;
    Point const along = point(edge + 1) - origin - near;
    float const hit = cross(near, along) / cross(ray, along);
    if (hit >= 0) fraction[i] = std::min(hit, 1.0F);
  }
  for (auto block = first_block_near(first); block != blocks_.end() && block->edge <= last;
       ++block) {
    for (int i = 0; i < count; ++i)
      fraction[i] = std::min(fraction[i], share_before(*block, origin, rays[i]));
  }
}

std::vector<Point> rays_of(Sensor const& sensor) {
  std::vector<Point> rays(sensor.rays);
  for (int i = 0; i < sensor.rays; ++i) {
    double const angle = sensor.first_angle + i * double{sensor.ray_spacing};
    rays[i] = {static_cast<float>(sensor.range * std::sin(angle)),
               static_cast<float>(-sensor.range * std::cos(angle))};
  }
  return rays;
}

}  // namespace yoke::physics
