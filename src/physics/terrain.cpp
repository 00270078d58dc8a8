#include "terrain.hpp"

#include <algorithm>
#include <cmath>

namespace yoke::physics {
namespace {

std::array<Point, Terrain::rays> const ray_vectors = [] {
  std::array<Point, Terrain::rays> vectors{};
  for (int i = 0; i < Terrain::rays; ++i) {
    double const angle = i * double{Terrain::ray_spacing};
    vectors[i] = {static_cast<float>(Terrain::ray_range * std::sin(angle)),
                  static_cast<float>(-Terrain::ray_range * std::cos(angle))};
  }
  return vectors;
}();

float cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }

}  // namespace

Terrain::Terrain(RandomSequence& random) {
  constexpr int level_points = 20;
  double offset = 0;
  double slope = 0;
  int next_flat = level_points;
  for (int i = 0; i < points; ++i) {
    if (i == next_flat) {
      next_flat += 5 + static_cast<int>(random.below(5));
    } else {
      slope = 0.8 * slope + (offset == 0 ? 0 : std::copysign(0.01, -offset));
      if (i > level_points) slope += random.uniform(-1, 1) / 30.0;
      offset += slope;
    }
    height_[i] = static_cast<float>(level + offset);
  }
}

int Terrain::edge_at(float x) { return static_cast<int>(math::clamp(x / spacing, 0, points - 2)); }

// Seen from above a height field, a shallower ray hits further on. So one walk along the ground
// serves all rays, at a twentieth of the cost of asking Box2D's tree for each.
void Terrain::scan(Point origin, float* fraction) const {
  auto const relative = [&](int index) {
    return Point{point(index).x - origin.x, point(index).y - origin.y};
  };
  int const end = edge_at(origin.x + ray_range) + 1;
  int edge = edge_at(origin.x);
  for (int i = 0; i < rays; ++i) {
    Point const ray = ray_vectors[i];
    while (edge < end && cross(ray, relative(edge + 1)) < 0) ++edge;
    fraction[i] = 1;
    if (edge == end) continue;
    Point const near = relative(edge);
    Point const far = relative(edge + 1);
    Point const along{far.x - near.x, far.y - near.y};
    float const hit = cross(near, along) / cross(ray, along);
    if (hit >= 0) fraction[i] = std::min(hit, 1.0F);
  }
}

}  // namespace yoke::physics
