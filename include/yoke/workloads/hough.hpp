#pragma once

#include <cstdint>
#include <optional>

#include "yoke/run/workload.hpp"

// Finds lines, segments and circles in an edge map by the Hough transform. The kernels are in
// hough_kernels.hpp. x runs right and y runs down, from the top-left pixel.
namespace yoke::hough {

// Reads the hough.* keys, inspects the images and returns the plan of the run. The seed is unused.
// Throws InputError for a bad key, or for a bad image that is not part of a folder or a list.
run::Plan plan(io::Deck& deck, std::uint64_t seed);

// The library whose angles, bins, rounding and peak selection are reproduced exactly.
enum class Convention { opencv, skimage };

constexpr double pi = 3.14159265358979323846;

constexpr int widest_stroke = 1000;  // The largest allowed stroke width, in pixels.

struct EdgeSettings {
  double canny_low = 100;  // In Sobel units: a sharp step of height h has a gradient of 4 h.
  double canny_high = 200;
  int stroke_width = 8;  // In pixels. The two edges of a stroke up to this wide count as one.
};

struct LineSettings {
  // Sets the angle range and the distance between peaks to the defaults of that convention.
  explicit LineSettings(Convention chosen = Convention::opencv)
      : convention(chosen),
        theta_min(chosen == Convention::opencv ? 0 : -pi / 2),
        theta_max(theta_min + pi),
        min_distance(chosen == Convention::opencv ? 0 : 9) {}

  Convention convention;
  double rho = 1;  // The width of a bin, in pixels.
  int angles = 180;
  double theta_min, theta_max;   // In radians, at most pi apart. theta_max is excluded.
  std::optional<int> threshold;  // A line needs more votes. Default: max(highest count / 2, 1).
  int max_lines = 0;             // Keeps only this many of the strongest; 0 keeps all.

  // Any two lines differ by more than min_distance in rho or by more than min_angle in theta. With
  // the opencv convention, a min_distance of 0 turns both tests off.
  double min_distance;  // In pixels.
  int min_angle = 10;   // In steps of the angle.
};

// x cos(theta) + y sin(theta) = rho
struct Line {
  double rho, theta;
  int votes;
};

struct SegmentSettings {
  double min_length = 30;  // Both are in pixels.
  double max_gap = 5;
};

// Both end points are edge pixels.
struct Segment {
  int x1, y1, x2, y2;
  int votes;  // The number of edge pixels on it.
};

struct CircleSettings {
  static constexpr int largest_radius = 5000;

  int min_radius = 10;
  int max_radius = 100;
  double coverage = 0.45;  // The minimum fraction of a circle's outline that must be edge.
};

struct Circle {
  int x, y, radius;
  int votes;
  double coverage;
};

}  // namespace yoke::hough
