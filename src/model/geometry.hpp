#pragma once

#include <cmath>

#include "yoke/model/creature.hpp"

namespace yoke::model {

// An array that someone else owns, on the host or on the device.
template <class T>
struct Span {
  [[nodiscard]] YOKE_INLINE T* begin() const { return data; }
  [[nodiscard]] YOKE_INLINE T* end() const { return data + size; }
  YOKE_INLINE T& operator[](int index) const { return data[index]; }

  T* data = nullptr;
  int size = 0;
};

template <class Vector>
auto span_of(Vector& values) {
  return Span<std::remove_reference_t<decltype(values[0])>>{values.data(),
                                                            static_cast<int>(values.size())};
}

inline std::vector<Point> corners_of(Body const& body) {
  return {body.corners, body.corners + body.corner_count};
}

// These give what std::min and std::max do, which a kernel cannot call.
YOKE_INLINE float lesser(float a, float b) { return b < a ? b : a; }
YOKE_INLINE float greater(float a, float b) { return a < b ? b : a; }

YOKE_INLINE Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
YOKE_INLINE Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
YOKE_INLINE float cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }

YOKE_INLINE float length(Point a) {
  return static_cast<float>(sqrt(double{a.x} * a.x + double{a.y} * a.y));
}

YOKE_INLINE Point turned(Point a, float angle) {
  auto const heading = math::precise_direction(angle);
  auto const cos = static_cast<float>(heading.cos);
  auto const sin = static_cast<float>(heading.sin);
  return {cos * a.x - sin * a.y, sin * a.x + cos * a.y};
}

// Takes a point from a body's frame to the world's.
YOKE_INLINE Point placed(Point a, Pose const& pose) {
  return pose.position + turned(a, pose.angle);
}

}  // namespace yoke::model
