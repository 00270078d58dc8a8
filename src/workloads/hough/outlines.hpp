#pragma once

#include "yoke/workloads/hough.hpp"

namespace yoke::hough {

// At angle a, its distance from (x, y) is radius + oval_cos cos 2a + oval_sin sin 2a.
struct Outline {
  float x, y, radius;
  int polarity;  // 1 if it is lighter outside, and -1 if it is darker.
  float oval_cos = 0, oval_sin = 0;
  float coverage = 0;  // The fraction of rays that hit an edge on it.
  float contrast = 0;  // The mean gradient at those hits.
};

// Merges outlines that follow the same edge, or the two edges of one stroke, into one circle each.
// The result does not depend on the order of `outlines`.
std::vector<Circle> distinct_circles(std::vector<Outline> outlines, CircleSettings const& settings,
                                     int stroke_width, int width, int height);

}  // namespace yoke::hough
