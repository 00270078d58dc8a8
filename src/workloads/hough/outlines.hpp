#pragma once

#include "yoke/workloads/hough.hpp"

namespace yoke::hough {

// At an angle a from the centre, it lies at radius + oval_cos cos 2a + oval_sin sin 2a.
struct Outline {
  float x, y, radius;
  int polarity;  // 1 if it is lighter outside, and -1 if it is darker.
  float oval_cos = 0, oval_sin = 0;
  float coverage = 0;  // The share of the rays that meet an edge on it.
  float contrast = 0;  // Their mean gradient.
};

// One circle for the outlines that follow one edge, or the two edges of one stroke. Their order
// does not matter.
std::vector<Circle> distinct_circles(std::vector<Outline> outlines, CircleSettings const& settings,
                                     int stroke_width, int width, int height);

}  // namespace yoke::hough
