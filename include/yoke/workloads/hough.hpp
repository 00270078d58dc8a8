#pragma once

#include <cstdint>
#include <optional>

#include "yoke/run/workload.hpp"

// Lines, segments and circles in an edge map, by voting. The kernels are in hough_kernels.hpp.
// x runs right and y down, from the top-left pixel.
namespace yoke::hough {

run::Plan plan(io::Deck& deck, std::uint64_t seed);

// Whose angles, bins, rounding and peaks to repeat.
enum class Convention { opencv, skimage };

constexpr double pi = 3.14159265358979323846;

constexpr int widest_stroke = 1000;

struct EdgeSettings {
  double canny_low = 100;  // Sobel's gradient, which is 4 times the height of a sharp step.
  double canny_high = 200;
  int stroke_width = 8;  // Pixels. The two edges of a stroke that is no wider count as one.
};

struct LineSettings {
  // With the angle range and the distance between peaks that are usual in that convention.
  explicit LineSettings(Convention chosen = Convention::opencv)
      : convention(chosen),
        theta_min(chosen == Convention::opencv ? 0 : -pi / 2),
        theta_max(theta_min + pi),
        min_distance(chosen == Convention::opencv ? 0 : 9) {}

  Convention convention;
  double rho = 1;  // Pixels in a bin.
  int angles = 180;
  double theta_min, theta_max;   // Radians, at most pi apart. The last is left out.
  std::optional<int> threshold;  // A line has more votes. By default half of the most, or 1.
  int max_lines = 0;             // 0: all.

  // Two lines differ by more than one of these. With opencv, a distance of 0 turns both off.
  double min_distance;  // Pixels of rho.
  int min_angle = 10;   // Steps of the angle.
};

// x cos(theta) + y sin(theta) = rho
struct Line {
  double rho, theta;
  int votes;
};

struct SegmentSettings {
  double min_length = 30;  // Pixels, as is the next.
  double max_gap = 5;
};

// From one edge pixel to another.
struct Segment {
  int x1, y1, x2, y2;
  int votes;  // Its edge pixels.
};

struct CircleSettings {
  static constexpr int largest_radius = 5000;

  int min_radius = 10;
  int max_radius = 100;
  double coverage = 0.45;  // The least share of a circle's outline that is edge.
};

struct Circle {
  int x, y, radius;
  int votes;
  double coverage;
};

}  // namespace yoke::hough
