#include "outlines.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "yoke/core/math.hpp"

namespace yoke::hough {
namespace {

// How far the outline is from its centre, along a unit vector.
double reach(Outline const& outline, double cos, double sin) {
  return outline.radius + outline.oval_cos * (cos * cos - sin * sin) +
         outline.oval_sin * 2 * cos * sin;
}

double length(double x, double y) { return std::sqrt(x * x + y * y); }

// Returns the fraction of `outline` that lies within `distance` of `other`.
double share_near(Outline const& outline, Outline const& other, double distance) {
  constexpr std::uint32_t rays = 32;
  int near = 0;
  for (std::uint32_t i = 0; i < rays; ++i) {
    auto const [cos, sin] = math::direction(i << 27U);
    double const x = outline.x + reach(outline, cos, sin) * cos - other.x;
    double const y = outline.y + reach(outline, cos, sin) * sin - other.y;
    double const far = std::max(length(x, y), 1e-6);
    near += std::abs(far - reach(other, x / far, y / far)) <= distance ? 1 : 0;
  }
  return 1.0 * near / rays;
}

bool two_sides_of_a_stroke(Outline const& a, Outline const& b, int stroke_width) {
  return stroke_width > 0 && a.polarity != b.polarity &&
         std::abs(a.radius - b.radius) <= std::max(stroke_width + 0.5, 3.5) &&
         length(a.x - b.x, a.y - b.y) <= 1.5 + 0.02 * a.radius && a.contrast < 2 * b.contrast &&
         b.contrast < 2 * a.contrast;
}

struct Kept {
  Outline outline;
  std::optional<Outline> other_side;
};

}  // namespace

std::vector<Circle> distinct_circles(std::vector<Outline> outlines, CircleSettings const& settings,
                                     int stroke_width, int width, int height) {
  auto const rank = [](Outline const& a) {
    return std::tuple(-a.coverage, -a.contrast, a.y, a.x, a.radius, a.polarity, a.oval_cos,
                      a.oval_sin);
  };
  std::sort(outlines.begin(), outlines.end(),
            [&](Outline const& a, Outline const& b) { return rank(a) < rank(b); });
  std::vector<Kept> kept;
  std::multimap<float, std::size_t> by_x;
  for (Outline const& outline : outlines) {
    auto const repeats = [&](Outline const& other) {
      // A broken edge just beside a whole one is its rim or its shadow.
      double const rim = outline.coverage < 0.8 * other.coverage ? stroke_width : 0;
      double const distance =
          std::max({3.0, 0.05 * outline.radius, std::min(rim, 0.4 * outline.radius)});
      return share_near(outline, other, distance) > 0.6 * outline.coverage;
    };
    bool fresh = true;
    // Outlines that overlap enough to be duplicates have centres within one radius of each other.
    for (auto near = by_x.lower_bound(outline.x - outline.radius);
         fresh && near != by_x.end() && near->first <= outline.x + outline.radius; ++near) {
      Kept& better = kept[near->second];
      if (std::abs(better.outline.y - outline.y) > outline.radius) continue;
      if (!better.other_side && two_sides_of_a_stroke(better.outline, outline, stroke_width))
        better.other_side = outline;
      fresh = !repeats(better.outline) && !(better.other_side && repeats(*better.other_side));
    }
    if (!fresh) continue;
    by_x.emplace(outline.x, kept.size());
    kept.push_back({outline, {}});
  }

  std::vector<Circle> circles;
  for (auto const& [outline, other_side] : kept) {
    Outline const other = other_side.value_or(outline);
    auto const mean = [](float a, float b) { return static_cast<int>(std::lround((a + b) / 2)); };
    Circle circle{mean(outline.x, other.x), mean(outline.y, other.y),
                  mean(outline.radius, other.radius), 0, std::round(outline.coverage * 1e3) / 1e3};
    circle.votes = static_cast<int>(std::lround(circle.coverage * 2 * pi * circle.radius));
    if (circle.x >= 0 && circle.x < width && circle.y >= 0 && circle.y < height &&
        circle.radius >= settings.min_radius && circle.radius <= settings.max_radius) {
      circles.push_back(circle);
    }
  }
  return circles;
}

}  // namespace yoke::hough
