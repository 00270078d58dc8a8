#pragma once

#include "hull.hpp"

// Where two convex shapes touch, by separating axes and clipping (Catto, "Contact Manifolds", GDC
// 2007). Everything is in the frame of the body, whose partner is a Slab or a PlacedHull.
namespace yoke::engines::batched {

// A line that touches one of two cores, and has the other `distance` in front of it.
struct Separation {
  Vec2 normal;
  float offset;  // The line holds the points that measure this along the normal.
  float distance;
  int side;
  bool on_body;  // Whether it touches the body, or the partner.
};

template <class Owner, class Other>
YOKE_INLINE Separation best_side(Owner const& owner, Other const& other, bool on_body) {
  Separation best = {{0, 1}, 0, -INFINITY, 0, on_body};
  YOKE_ROLLED
  for (int i = 0; i < owner.sides; ++i) {
    Side const side = owner.side(i);
    float const offset = dot(side.normal, side.from);
    float const distance = other.lowest(side.normal) - offset;
    if (distance > best.distance) best = {side.normal, offset, distance, i, on_body};
  }
  return best;
}

// Returns the line through `nearest` that faces the point.
YOKE_INLINE Separation facing(Vec2 nearest, Vec2 point, bool on_body) {
  float const distance = root(dot(point - nearest, point - nearest));
  Vec2 const normal = distance > 1e-7F ? (1 / distance) * (point - nearest) : Vec2{0, 1};
  return {normal, dot(normal, nearest), distance, 0, on_body};
}

// A circle's centre may be nearest to a corner, and then no side's normal points at it.
YOKE_INLINE Separation round_corner(Separation const& best, Side const& side, Vec2 centre) {
  bool const is_before = dot(centre - side.from, side.to - side.from) < 0;
  bool const is_after = dot(centre - side.to, side.to - side.from) > 0;
  if (best.distance < 0 || !(is_before || is_after)) return best;
  return facing(is_before ? side.from : side.to, centre, best.on_body);
}

template <class Partner>
YOKE_INLINE Separation separation_of(Hull const& body, Partner const& partner) {
  if (body.sides == 0 && partner.sides == 0) return facing(partner.centre, {0, 0}, false);
  Separation const theirs = best_side(partner, body, false);
  if (body.sides == 0) return round_corner(theirs, partner.side(theirs.side), {0, 0});
  Separation const own = best_side(body, partner, true);
  if (partner.sides == 0) return round_corner(own, body.side(own.side), partner.centre);
  // The partner wins a near tie, so that the choice does not flicker.
  return own.distance > theirs.distance + slop / 5 ? own : theirs;
}

template <class Shape>
YOKE_INLINE int side_against(Shape const& shape, Vec2 normal) {
  int best = 0;
  float least = INFINITY;
  YOKE_ROLLED
  for (int i = 0; i < shape.sides; ++i) {
    float const agreement = dot(shape.side(i).normal, normal);
    best = agreement < least ? i : best;
    least = at_most(agreement, least);
  }
  return best;
}

// Up to two points of one core that are in touch with the other's line.
struct Manifold {
  static constexpr int feature_bits = 8;

  Separation line;
  Vec2 points[2];
  bool touches[2];
  int feature;  // Names the two sides. The second point's name is this plus one.
};

template <class Partner>
YOKE_INLINE Manifold manifold_of(Hull const& body, Partner const& partner) {
  Manifold manifold = {separation_of(body, partner), {}, {false, false}, 0};
  Separation const& line = manifold.line;
  float const reach = body.radius + partner.radius;
  if (!(line.distance <= reach)) return manifold;
  if (body.sides == 0 || partner.sides == 0) {
    if (line.on_body) manifold.points[0] = partner.centre;
    manifold.touches[0] = true;
    return manifold;
  }
  int const opposite =
      line.on_body ? side_against(partner, line.normal) : side_against(body, line.normal);
  Side const own = body.side(line.on_body ? line.side : opposite);
  Side const theirs = partner.side(line.on_body ? opposite : line.side);
  Side const reference = line.on_body ? own : theirs;
  Side const incident = line.on_body ? theirs : own;
  manifold.feature = (line.on_body ? 128 : 0) + 16 * line.side + 2 * opposite;

  // The incident side runs against the reference, and is cut to its length. An edge of the ground
  // ends where the next begins, whereas a polygon's skin goes round its corners.
  Vec2 const tangent = left_of(line.normal);
  float const overhang = partner.sides == 2 ? 0 : reach;
  float const low = dot(tangent, reference.from) - overhang;
  float const high = dot(tangent, reference.to) + overhang;
  float const start = dot(tangent, incident.from);
  float const end = dot(tangent, incident.to);
  if (start < low || end > high) return manifold;
  Vec2 const run = (1 / at_least(start - end, 1e-9F)) * (incident.to - incident.from);
  manifold.points[0] = moved(incident.from, at_least(start - high, 0.0F), run);
  manifold.points[1] = moved(incident.to, at_most(end - low, 0.0F), run);
  for (int i = 0; i < 2; ++i)
    manifold.touches[i] = dot(line.normal, manifold.points[i]) - line.offset <= reach;
  return manifold;
}

}  // namespace yoke::engines::batched
