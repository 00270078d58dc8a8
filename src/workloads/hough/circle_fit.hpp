#pragma once

#include <cmath>

#include "outlines.hpp"
#include "sobel.hpp"
#include "yoke/core/math.hpp"

// Fitting an outline to a smoothed image, along rays from a centre that the votes propose.
namespace yoke::hough {

struct Slope {
  float x, y;
};

// Sobel's gradient between pixels. Outside the image there is none.
YOKE_INLINE Slope slope_at(Pixels const& smooth, float x, float y) {
  int const left = static_cast<int>(floorf(x));
  int const top = static_cast<int>(floorf(y));
  Slope sum{0, 0};
  for (int corner = 0; corner < 4; ++corner) {
    Gradient const g = gradient(smooth, left + corner % 2, top + corner / 2);
    float const weight = (corner % 2 == 1 ? x - left : 1 - (x - left)) *
                         (corner / 2 == 1 ? y - top : 1 - (y - top));
    sum = {sum.x + weight * g.x, sum.y + weight * g.y};
  }
  return sum;
}

struct Hit {
  float offset;    // Outwards from the outline, in pixels.
  float strength;  // 0 if there is no edge.
};

// What counts as an edge on an outline.
struct Tolerance {
  float distance;  // Pixels.
  float tangent;   // Of the angle between the gradient and the outline's normal.
  float least;     // Gradient.
};

// The steepest edge near the outline on one ray, to a fraction of a pixel.
YOKE_INLINE Hit cast_ray(Pixels const& smooth, Outline const& outline, math::Direction ray,
                         Tolerance const& tolerance) {
  float const cos2 = ray.cos * ray.cos - ray.sin * ray.sin;
  float const sin2 = 2 * ray.cos * ray.sin;
  float const radius = outline.radius + outline.oval_cos * cos2 + outline.oval_sin * sin2;
  float const lean = 2 * (outline.oval_sin * cos2 - outline.oval_cos * sin2) / outline.radius;
  int const steps = static_cast<int>(tolerance.distance + 0.5F) + 1;
  Hit best{0, 0};
  float before = 0, here = 0, sideways = 0;
  for (int step = -steps; step <= steps; ++step) {
    Slope const slope = slope_at(smooth, outline.x + (radius + step) * ray.cos,
                                 outline.y + (radius + step) * ray.sin);
    float const after = outline.polarity * (slope.x * ray.cos + slope.y * ray.sin);
    if (step >= 2 - steps && here > before && here >= after && here > tolerance.least &&
        here > best.strength && fabsf(sideways + lean * here) < tolerance.tangent * here) {
      float const offset = step - 1 + (after - before) / (2 * ((here - before) + (here - after)));
      if (fabsf(offset) <= tolerance.distance) best = {offset, here};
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

// One least-squares step towards the edges. `stiffness` holds the outline round, which a short arc
// could not. Returns the share of the rays that met an edge.
YOKE_INLINE float refit(Pixels const& smooth, Outline& outline, Tolerance const& tolerance,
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
        ray.cos, ray.sin, 1, ray.cos * ray.cos - ray.sin * ray.sin, 2 * ray.cos * ray.sin,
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

// Sets the outline's coverage and contrast.
YOKE_INLINE void measure(Pixels const& smooth, Outline& outline, Tolerance const& tolerance) {
  constexpr int rays = 200;
  int hits = 0;
  float sum = 0;
  for (int i = 0; i < rays; ++i) {
    float const strength = cast_ray(smooth, outline, ray_of(i, rays), tolerance).strength;
    hits += strength > 0 ? 1 : 0;
    sum += strength;
  }
  outline.coverage = static_cast<float>(hits) / rays;
  outline.contrast = hits > 0 ? sum / hits : 0;
}

}  // namespace yoke::hough
