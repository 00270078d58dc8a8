#pragma once

#include <cmath>

#include "outlines.hpp"
#include "yoke/core/math.hpp"
#include "yoke/workloads/hough_kernels.hpp"

// Fits an outline to a blurred image by casting rays from a centre that the votes propose.
namespace yoke::hough {

struct alignas(4) StoredGradient {
  std::int16_t x, y;
};

// The blurred image. Many rays cross each pixel, so its gradient is computed once and stored.
struct Smoothed {
  Pixels shades;
  DeviceMatrix<StoredGradient const> gradients;
};

struct Slope {
  float x, y;
};

// Interpolates the gradient bilinearly. It is zero outside the image.
YOKE_INLINE Slope slope_at(Smoothed const& smooth, float x, float y) {
  auto const& gradients = smooth.gradients;
  if (!(x >= 0 && x < gradients.extent_int(1) - 1 && y >= 0 && y < gradients.extent_int(0) - 1))
    return {0, 0};
  int const left = static_cast<int>(x);
  int const top = static_cast<int>(y);
  auto const along_row = [&](StoredGradient a, StoredGradient b) {
    return Slope{a.x + (x - left) * (b.x - a.x), a.y + (x - left) * (b.y - a.y)};
  };
  Slope const above = along_row(gradients(top, left), gradients(top, left + 1));
  Slope const below = along_row(gradients(top + 1, left), gradients(top + 1, left + 1));
  return {above.x + (y - top) * (below.x - above.x), above.y + (y - top) * (below.y - above.y)};
}

struct Hit {
  float offset;    // Outwards from the outline, in pixels.
  float distance;  // From the outline's centre, in pixels.
  float strength;  // The gradient along the ray, or 0 if there is no edge.
};

// What counts as an edge on an outline.
struct Tolerance {
  float distance;  // The largest offset from the outline, in pixels.
  float tangent;   // The tangent of the largest angle between gradient and outline normal.
  float least;     // The gradient along the ray must exceed this.
};

// Finds the steepest edge near the outline along one ray, with sub-pixel accuracy.
YOKE_INLINE Hit cast_ray(Smoothed const& smooth, Outline const& outline, math::Direction ray,
                         Tolerance const& tolerance) {
  float const cos2 = ray.cos * ray.cos - ray.sin * ray.sin;
  float const sin2 = 2 * ray.cos * ray.sin;
  float const radius = outline.radius + outline.oval_cos * cos2 + outline.oval_sin * sin2;
  float const lean = 2 * (outline.oval_sin * cos2 - outline.oval_cos * sin2) / outline.radius;
  int const steps = static_cast<int>(tolerance.distance + 0.5F) + 1;  // NOLINT: it is positive.
  Hit best{0, 0, 0};
  float before = 0, here = 0, sideways = 0;
  for (int step = -steps; step <= steps; ++step) {
    Slope const slope = slope_at(smooth, outline.x + (radius + step) * ray.cos,
                                 outline.y + (radius + step) * ray.sin);
    float const after = outline.polarity * (slope.x * ray.cos + slope.y * ray.sin);
    if (step >= 2 - steps && here > before && here >= after && here > tolerance.least &&
        here > best.strength && fabsf(sideways + lean * here) < tolerance.tangent * here) {
      float const offset = step - 1 + (after - before) / (2 * ((here - before) + (here - after)));
      if (fabsf(offset) <= tolerance.distance) best = {offset, radius + offset, here};
    }
    before = here;
    here = after;
    sideways = outline.polarity * (slope.y * ray.cos - slope.x * ray.sin);
  }
  return best;
}

YOKE_INLINE math::Direction ray_of(int ray, int rays) {
  return math::direction(static_cast<std::uint32_t>(ray) * (0xffffffffU / rays));
}

// Takes one least-squares step towards the edges, and returns the fraction of rays that hit one.
// `stiffness` penalises ovality, which a short arc alone would leave undetermined.
YOKE_INLINE float refit(Smoothed const& smooth, Outline& outline, Tolerance const& tolerance,
                        float stiffness) {
  constexpr int rays = 48;
  constexpr int unknowns = 5;
  float system[unknowns][unknowns + 1] = {};
  int hits = 0;
  for (int i = 0; i < rays; ++i) {
    math::Direction const ray = ray_of(i, rays);
    Hit const hit = cast_ray(smooth, outline, ray, tolerance);
    if (hit.strength == 0) continue;
    ++hits;
    float const terms[unknowns + 1] = {
        ray.cos,   ray.sin, 1, ray.cos * ray.cos - ray.sin * ray.sin, 2 * ray.cos * ray.sin,
        hit.offset};
    for (int row = 0; row < unknowns; ++row) {
      for (int column = 0; column <= unknowns; ++column)
        system[row][column] += terms[row] * terms[column];
    }
  }
  for (int row = 0; row < unknowns; ++row) system[row][row] += row < 3 ? 0.05F : stiffness;
  system[3][unknowns] -= stiffness * outline.oval_cos;
  system[4][unknowns] -= stiffness * outline.oval_sin;
  // The matrix is positive definite, so Gauss-Jordan elimination needs no pivoting.
  for (int pivot = 0; pivot < unknowns; ++pivot) {
    for (int row = 0; row < unknowns; ++row) {
      if (row == pivot) continue;
      float const factor = system[row][pivot] / system[pivot][pivot];
      for (int column = 0; column <= unknowns; ++column)
        system[row][column] -= factor * system[pivot][column];
    }
  }
  outline.x += system[0][unknowns] / system[0][0];
  outline.y += system[1][unknowns] / system[1][1];
  outline.radius += system[2][unknowns] / system[2][2];
  outline.oval_cos += system[3][unknowns] / system[3][3];
  outline.oval_sin += system[4][unknowns] / system[4][4];
  return static_cast<float>(hits) / rays;
}

// Returns the pixel nearest to a point on a ray, clamped to the image's border.
YOKE_INLINE int shade_at(Smoothed const& smooth, Outline const& outline, math::Direction ray,
                         float distance) {
  float const x =
      math::clamp(outline.x + distance * ray.cos, 0, smooth.shades.extent_int(1) - 1.0F);
  float const y =
      math::clamp(outline.y + distance * ray.sin, 0, smooth.shades.extent_int(0) - 1.0F);
  return smooth.shades(static_cast<int>(floorf(y + 0.5F)), static_cast<int>(floorf(x + 0.5F)));
}

// Whether the disc's grey level continues along a ray further than a polygon's corner would reach.
YOKE_INLINE bool touched(Smoothed const& smooth, Outline const& outline, math::Direction ray,
                         int edge_shade) {
  for (int step = 0; step <= 4; ++step) {
    int const shade = shade_at(smooth, outline, ray, outline.radius * (1 + 0.15F * step));
    if (outline.polarity * (edge_shade - shade) < 0.1F * outline.contrast) return false;
  }
  return true;
}

// Sets the outline's coverage and contrast. Two more kinds of ray count as covered: those in a
// short gap where a similar disc touches, and those at an edge of the opposite polarity, as on a
// grey disc across a horizon. Clutter has both, so they count only if coverage then reaches 0.8.
YOKE_INLINE void measure(Smoothed const& smooth, Outline& outline, Tolerance const& tolerance) {
  constexpr int rays = 200;
  constexpr int longest_contact = rays / 6;
  Outline reversed = outline;
  reversed.polarity = -outline.polarity;
  bool met[rays];
  int hits = 0, reversed_hits = 0, last_hit = 0, shades = 0;
  float strengths = 0;
  for (int i = 0; i < rays; ++i) {
    math::Direction const ray = ray_of(i, rays);
    Hit const hit = cast_ray(smooth, outline, ray, tolerance);
    met[i] = hit.strength > 0;
    if (met[i]) {
      ++hits;
      last_hit = i;
      strengths += hit.strength;
      shades += shade_at(smooth, outline, ray, hit.distance);
    } else if (cast_ray(smooth, reversed, ray, tolerance).strength > 0) {
      ++reversed_hits;
    }
  }
  if (hits == 0) return;
  outline.contrast = strengths / hits;
  int hidden = 0;
  for (int i = 0, previous = last_hit - rays; i < rays; ++i) {
    if (!met[i]) continue;
    int const gap = i - previous - 1;
    if (gap > 0 && gap <= longest_contact &&
        touched(smooth, outline, ray_of((i - (gap + 1) / 2 + rays) % rays, rays), shades / hits))
      hidden += gap;
    previous = i;
  }
  int const closed = hits + (hidden > reversed_hits ? hidden : reversed_hits);
  outline.coverage = static_cast<float>(5 * closed >= 4 * rays ? closed : hits) / rays;
}

}  // namespace yoke::hough
