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

YOKE_INLINE BodySet only(int body) { return BodySet{1} << body; }
YOKE_INLINE bool holds(BodySet set, int body) { return (set >> body & 1U) != 0; }

inline std::vector<Point> corners_of(Body const& body) {
  return {body.corners, body.corners + body.corner_count};
}

// These give what std::min and std::max do, which a kernel cannot call.
YOKE_INLINE float lesser(float a, float b) { return b < a ? b : a; }
YOKE_INLINE float greater(float a, float b) { return a < b ? b : a; }

YOKE_INLINE Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
YOKE_INLINE Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
YOKE_INLINE float dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
YOKE_INLINE float cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }

YOKE_INLINE float length(Point a) {
  return static_cast<float>(sqrt(double{a.x} * a.x + double{a.y} * a.y));
}

// A heading is the cosine and the sine of an angle.
YOKE_INLINE Point rotated(Point a, Point heading) {
  return {heading.x * a.x - heading.y * a.y, heading.y * a.x + heading.x * a.y};
}

YOKE_INLINE Point unrotated(Point a, Point heading) { return {dot(heading, a), cross(heading, a)}; }

YOKE_INLINE Point turned(Point a, float angle) {
  auto const heading = math::precise_direction(angle);
  return rotated(a, {static_cast<float>(heading.cos), static_cast<float>(heading.sin)});
}

// Takes a point from a body's frame to the world's.
YOKE_INLINE Point placed(Point a, Pose const& pose) {
  return pose.position + turned(a, pose.angle);
}

// Returns where the thruster is on its grown body.
YOKE_INLINE Point anchor_of(Thruster const& thruster, Body const& body) {
  return {body.growth.x * thruster.anchor.x, body.growth.y * thruster.anchor.y};
}

// Returns the share of a ray that lies before the body, or 1. The ray is in the body's frame, and
// gives 0 if it starts inside.
YOKE_INLINE float share_before(Body const& body, Point origin, Point ray) {
  int const count = body.corner_count;
  if (count == 0) {
    float const outside = dot(origin, origin) - body.radius * body.radius;
    if (outside <= 0) return 0;
    float const nearest = -dot(origin, ray) / dot(ray, ray);
    float const off = cross(origin, ray);
    float const chord = body.radius * body.radius * dot(ray, ray) - off * off;
    if (nearest < 0 || chord < 0) return 1;
    return math::clamp(nearest - sqrtf(chord) / dot(ray, ray), 0, 1);
  }
  float twice_area = 0;
  for (int i = 2; i < count; ++i)
    twice_area += cross(body.corners[i - 1] - body.corners[0], body.corners[i] - body.corners[0]);
  float const sense = twice_area < 0 ? -1 : 1;
  float enters = 0;
  float leaves = 1;
  for (int i = 0; i < count; ++i) {
    Point const side = body.corners[i + 1 < count ? i + 1 : 0] - body.corners[i];
    float const depth = sense * cross(side, origin - body.corners[i]);
    float const inwards = sense * cross(side, ray);
    if (inwards == 0 && depth < 0) return 1;
    if (inwards > 0) enters = greater(enters, -depth / inwards);
    if (inwards < 0) leaves = lesser(leaves, -depth / inwards);
  }
  return enters <= leaves ? enters : 1;
}

}  // namespace yoke::model
