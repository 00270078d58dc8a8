#pragma once

#include <cmath>

#include "yoke/physics/task.hpp"

namespace yoke::physics {

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline float cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline float length(Point a) { return std::hypot(a.x, a.y); }

inline Point turned(Point a, float angle) {
  float const cos = std::cos(angle);
  float const sin = std::sin(angle);
  return {cos * a.x - sin * a.y, sin * a.x + cos * a.y};
}

// From a body's frame to the world's.
inline Point placed(Point a, Pose const& pose) { return pose.position + turned(a, pose.angle); }

}  // namespace yoke::physics
