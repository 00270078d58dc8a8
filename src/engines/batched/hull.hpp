#pragma once

#include "arithmetic.hpp"
#include "model/anatomy.hpp"

namespace yoke::engines::batched {

// These tolerances are part of the task, since a gait can lean on them. They are Box2D's.
constexpr float slop = model::linear_slop;  // m. Contacts may overlap by this, and joints part.
constexpr float skin = 2 * slop;            // m, around every polygon and the ground.

YOKE_INLINE Vec2 vec_of(model::Point point) { return {point.x, point.y}; }
YOKE_INLINE model::Point point_of(Vec2 vec) { return {vec.x, vec.y}; }

// A side of a convex shape. It runs anticlockwise, and its normal points out.
struct Side {
  Vec2 normal, from, to;
};

// A body's shape about its centre of mass: a convex core, and all that lies within `radius` of it.
// A circle's core is a point, and has no sides.
struct Hull {
  struct alignas(16) Corner {
    Vec2 at, normal;  // The normal is that of the side that starts here.
  };

  [[nodiscard]] YOKE_INLINE Side side(int i) const {
    return {corners[i].normal, corners[i].at, corners[i + 1].at};
  }

  // Returns the least that any point of the core measures along the direction.
  [[nodiscard]] YOKE_INLINE float lowest(Vec2 direction) const {
    // Most bodies have four corners, and those that have fewer repeat one.
    float least = dot(direction, corners[0].at);
    for (int i = 1; i < 4; ++i) least = at_most(least, dot(direction, corners[i].at));
    YOKE_ROLLED
    for (int i = 4; i < sides; ++i) least = at_most(least, dot(direction, corners[i].at));
    return least;
  }

  Corner corners[model::Body::max_corners + 1];  // The first follows the last again.
  Vec2 half_size;                                // Of a box about the centre that holds the core.
  float radius;
  int sides;
  Vec2 centre;              // Of mass, in the frame that the deck uses.
  float area, area_moment;  // m^2, m^4
  float grip, restitution;  // The grip is the root of the friction, so that two of them multiply.
};

YOKE_INLINE void shape_hull(model::Body const& body, Hull& hull) {
  int const sides = body.corner_count;
  hull = {};
  hull.sides = sides;
  hull.radius = sides == 0 ? body.radius : skin;
  hull.grip = root(body.friction);
  hull.restitution = body.restitution;
  if (sides == 0) {
    hull.area = 3.14159265F * body.radius * body.radius;
    hull.area_moment = hull.area * body.radius * body.radius / 2;
    return;
  }
  // Triangles that fan out from the first corner give the area and its centroid.
  Vec2 const first = vec_of(body.corners[0]);
  float twice_area = 0;
  Vec2 moment = {0, 0};
  for (int i = 2; i < sides; ++i) {
    Vec2 const a = vec_of(body.corners[i - 1]) - first;
    Vec2 const b = vec_of(body.corners[i]) - first;
    twice_area += cross(a, b);
    moment = moved(moment, cross(a, b), a + b);
  }
  if (!body.is_box) hull.centre = moved(first, 1 / (3 * twice_area), moment);
  hull.area = magnitude(twice_area) / 2;
  for (int i = 0; i <= sides; ++i) {
    int const given = twice_area > 0 ? i : sides - i;
    hull.corners[i].at = vec_of(body.corners[given % sides]) - hull.centre;
  }
  for (int i = 0; i < sides; ++i) {
    Vec2 const a = hull.corners[i].at;
    Vec2 const b = hull.corners[i + 1].at;
    hull.corners[i].normal = (1 / root(dot(a - b, a - b))) * left_of(a - b);
    hull.area_moment += cross(a, b) * (dot(a, a) + dot(a, b) + dot(b, b)) / 12;
    hull.half_size = {at_least(hull.half_size.x, magnitude(a.x)),
                      at_least(hull.half_size.y, magnitude(a.y))};
  }
}

// An upright rectangle.
struct Bounds {
  [[nodiscard]] YOKE_INLINE bool meets(Bounds const& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
           other.low.y <= high.y;
  }

  [[nodiscard]] YOKE_INLINE Bounds joined(Bounds const& other) const {
    return {{at_most(low.x, other.low.x), at_most(low.y, other.low.y)},
            {at_least(high.x, other.high.x), at_least(high.y, other.high.y)}};
  }

  Vec2 low, high;
};

// Returns bounds of the hull, with room for the skin of the ground.
YOKE_INLINE Bounds bounds_of(Hull const& hull, Frame<float> const& frame) {
  float const cos = magnitude(frame.heading.x);
  float const sin = magnitude(frame.heading.y);
  float const margin = hull.radius + skin;
  Vec2 const half = {mad(cos, hull.half_size.x, mad(sin, hull.half_size.y, margin)),
                     mad(sin, hull.half_size.x, mad(cos, hull.half_size.y, margin))};
  return {frame.centre - half, frame.centre + half};
}

// A piece of the ground: a block with four sides, or an edge with two and no thickness.
struct Slab {
  static constexpr float radius = skin;

  [[nodiscard]] YOKE_INLINE Side side(int i) const {
    Vec2 const outward = i < 2 ? left_of(heading) : heading;
    Vec2 const normal = i % 2 == 0 ? outward : -outward;
    Vec2 const middle = moved(centre, i < 2 ? half_size.y : half_size.x, normal);
    Vec2 const half = (i < 2 ? half_size.x : half_size.y) * left_of(normal);
    return {normal, middle - half, middle + half};
  }

  [[nodiscard]] YOKE_INLINE float lowest(Vec2 direction) const {
    return mad(-magnitude(dot(direction, heading)), half_size.x,
               mad(-magnitude(cross(direction, heading)), half_size.y, dot(direction, centre)));
  }

  [[nodiscard]] YOKE_INLINE Slab seen_from(Frame<float> const& frame) const {
    return {frame.to_local(centre), unrotated(heading, frame.heading), half_size, sides};
  }

  Vec2 centre, heading, half_size;
  int sides;
};

// One body's hull in the frame of another.
struct PlacedHull {
  [[nodiscard]] YOKE_INLINE Side side(int i) const {
    Side const own = hull.side(i);
    Frame<float> const frame = {centre, heading};
    return {rotated(own.normal, heading), frame.to_world(own.from), frame.to_world(own.to)};
  }

  [[nodiscard]] YOKE_INLINE float lowest(Vec2 direction) const {
    return dot(direction, centre) + hull.lowest(unrotated(direction, heading));
  }

  Hull const& hull;
  Vec2 centre, heading;
  int sides = hull.sides;
  float radius = hull.radius;
};

// A body's hull in the world, as another body meets it.
struct Obstacle {
  [[nodiscard]] YOKE_INLINE PlacedHull seen_from(Frame<float> const& body) const {
    return {hull, body.to_local(frame.centre), unrotated(frame.heading, body.heading)};
  }

  Hull const& hull;
  Frame<float> frame;
  float radius = hull.radius;
};

}  // namespace yoke::engines::batched
