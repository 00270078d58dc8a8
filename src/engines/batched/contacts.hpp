#pragma once

#include "lanes.hpp"
#include "manifold.hpp"

// Contacts as constraints: accumulated impulses with warm starts and Coulomb friction (Catto, "Fast
// and Simple Physics using Sequential Impulses", GDC 2006).
namespace yoke::engines::batched {

constexpr float bouncing_speed = 1;         // m/s. A slower impact does not bounce.
constexpr float longest_correction = 0.2F;  // m, in one position iteration.

// Adds the ends' poses or velocities along a direction to `sum`. `arm` picks the matching arm.
template <class Real, class Kind>
YOKE_INLINE Real along(ContactRow<Real, Kind> const& row, Motion<Real> const* motions,
                       Vec<Real> direction, Real ContactEnd<Real>::*arm, Real sum) {
  YOKE_UNROLLED
  for (int i = 0; i < Kind::value; ++i)
    sum = along(motions[i], i == 0 ? direction : -direction, row.ends[i].*arm, sum);
  return sum;
}

template <class Real, class Kind>
YOKE_INLINE void push(ContactRow<Real, Kind> const& row, Motion<Real>* motions, Vec<Real> direction,
                      Real ContactEnd<Real>::*arm, Real impulse) {
  YOKE_UNROLLED
  for (int i = 0; i < Kind::value; ++i)
    push(motions[i], row.ends[i].inverse, i == 0 ? direction : -direction, row.ends[i].*arm,
         impulse);
}

// Lets `change` alter the poses or the velocities of the row's ends.
template <class View, class Real, class Kind, class Change>
YOKE_INLINE void with_ends(View const& view, Table<Motion<float>, true> table,
                           ContactRow<Real, Kind> const& row, Change const& change) {
  Motion<Real> motions[Kind::value];
  YOKE_UNROLLED
  for (int i = 0; i < Kind::value; ++i) motions[i] = view.load(table, common(row.ends[i].body));
  change(motions);
  YOKE_UNROLLED
  for (int i = 0; i < Kind::value; ++i) view.store(table, common(row.ends[i].body), motions[i]);
}

enum class Solving { velocities, poses };

// Linearises a contact point about the present poses. A lane that lacks it gets a row of zeros.
template <Solving solving, class Kind, class View, class Real>
YOKE_INLINE ContactRow<Real, Kind> row_of(View const& view, ContactPoint<Real> const& point,
                                          int body, Mask<Real> exists) {
  Engine const& engine = view.engine;
  int bodies[2] = {body, 0};
  Frame<Real> const frame = frame_of(view, body);
  Frame<Real> partner = {};
  Vec<Real> their_normal = point.normal;
  Vec<Real> their_point = point.point;
  if constexpr (Kind::value == 2) {
    bodies[1] = point.key >> Manifold::feature_bits;
    partner = frame_of(view, bodies[1]);
    their_normal = rotated(point.normal, partner.heading);
    their_point = partner.to_world(point.point);
  }
  Mask<Real> const on_body = point.on_body != 0;
  Vec<Real> const zero = {};
  Vec<Real> const normal =
      select(exists, select(on_body, -rotated(point.normal, frame.heading), their_normal), zero);
  Vec<Real> const apart = frame.centre - partner.centre;
  Vec<Real> lever =
      select(on_body, their_point - frame.centre, rotated(point.point, frame.heading));
  Real const gap = (on_body ? -dot(normal, lever) : dot(normal, lever + apart)) - point.offset;
  Real const to_middle = mad(gap, 0.5F, point.radius);  // Friction acts between the two skins.
  lever = select(exists, moved(lever, on_body ? to_middle : -to_middle, normal), zero);

  ContactRow<Real, Kind> row = {};
  row.normal = normal;
  Motion<Real> motions[Kind::value];
  Real normal_yield = {};
  Real tangent_yield = {};
  YOKE_UNROLLED
  for (int i = 0; i < Kind::value; ++i) {
    Vec<Real> const arm = i == 0 ? lever : -(lever + apart);
    ContactEnd<Real>& end = row.ends[i];
    end = {Whole<Real>() + bodies[i], view.load(engine.inverse_masses, bodies[i]),
           cross(arm, normal), dot(arm, normal)};
    normal_yield += mad(end.inverse.angular * end.normal_arm, end.normal_arm, end.inverse.linear);
    tangent_yield +=
        mad(end.inverse.angular * end.tangent_arm, end.tangent_arm, end.inverse.linear);
    motions[i] = view.load(solving == Solving::poses ? engine.poses : engine.velocities, bodies[i]);
  }
  row.normal_mass = 1 / normal_yield;
  Real const now = along(row, motions, normal, &ContactEnd<Real>::normal_arm, Real());
  if constexpr (solving == Solving::poses) {
    row.bias = exists ? gap - now : Real();
  } else {
    row.tangent_mass = 1 / tangent_yield;
    row.bias = now < -bouncing_speed ? point.restitution * now : Real();
    row.friction = exists ? point.friction : Real();
    row.impulse = {exists ? point.impulse.normal : Real(), exists ? point.impulse.tangent : Real()};
  }
  return row;
}

// Writes a row for each point of the bodies in [first_body, end_body), and returns their number.
template <Solving solving, class View, class Kind>
YOKE_INLINE int write_rows(View const& view, ContactTables<Kind> const& tables, int first_body,
                           int end_body) {
  using Real = typename View::Real;
  int rows = 0;
  // One flat loop keeps a GPU's lanes together, whichever of their bodies touch.
  for (int body = first_body, i = 0; body < end_body; ++i, ++rows) {
    Mask<Real> exists = {};
    while (!any(exists = view.live() && view.load(tables.counts, body).value > i)) {
      i = 0;
      if (++body == end_body) return rows;
    }
    int const point = tables.firsts[body] + i;
    auto row = row_of<solving, Kind>(view, view.load(tables.points, point), body, exists);
    row.point += point;
    view.store(tables.rows, rows, row);
  }
  return rows;
}

template <class View, class Real, class Kind>
YOKE_INLINE void warm_start(View const& view, ContactRow<Real, Kind> const& row) {
  with_ends(view, view.engine.velocities, row, [&](Motion<Real>* ends) {
    push(row, ends, row.normal, &ContactEnd<Real>::normal_arm, row.impulse.normal);
    push(row, ends, left_of(row.normal), &ContactEnd<Real>::tangent_arm, row.impulse.tangent);
  });
}

template <class Real, class Kind>
YOKE_INLINE void relax_friction(ContactRow<Real, Kind>& row, Motion<Real>* ends, float relaxation) {
  constexpr auto arm = &ContactEnd<Real>::tangent_arm;
  Real const before = row.impulse.tangent;
  Real const grip = row.friction * row.impulse.normal;
  Real const slip = along(row, ends, left_of(row.normal), arm, Real());
  row.impulse.tangent = clamp(mad(-relaxation * row.tangent_mass, slip, before), -grip, grip);
  push(row, ends, left_of(row.normal), arm, row.impulse.tangent - before);
}

template <class Real, class Kind>
YOKE_INLINE void relax_normal(ContactRow<Real, Kind>& row, Motion<Real>* ends, float relaxation) {
  constexpr auto arm = &ContactEnd<Real>::normal_arm;
  Real const before = row.impulse.normal;
  Real const parting = along(row, ends, row.normal, arm, row.bias);
  row.impulse.normal = at_least(mad(-relaxation * row.normal_mass, parting, before), 0.0F);
  push(row, ends, row.normal, arm, row.impulse.normal - before);
}

// Friction goes first, because what is solved last is solved best.
template <class View, class Real, class Kind>
YOKE_INLINE void relax(View const& view, ContactRow<Real, Kind>& row, float relaxation) {
  with_ends(view, view.engine.velocities, row, [&](Motion<Real>* ends) {
    relax_friction(row, ends, relaxation);
    relax_normal(row, ends, relaxation);
  });
}

template <class View, class Real, class Kind>
YOKE_INLINE void relax_backward(View const& view, ContactRow<Real, Kind>& row, float relaxation) {
  with_ends(view, view.engine.velocities, row, [&](Motion<Real>* ends) {
    relax_normal(row, ends, relaxation);
    relax_friction(row, ends, relaxation);
  });
}

// Removes a share of the overlap beyond the slop, and returns the gap that it found.
template <class View, class Real, class Kind>
YOKE_INLINE Real push_apart(View const& view, ContactRow<Real, Kind> const& row, Real share) {
  Real gap = {};
  with_ends(view, view.engine.poses, row, [&](Motion<Real>* ends) {
    gap = along(row, ends, row.normal, &ContactEnd<Real>::normal_arm, row.bias);
    Real const correction = clamp(share * (gap + slop), -longest_correction, 0.0F);
    push(row, ends, row.normal, &ContactEnd<Real>::normal_arm, -correction * row.normal_mass);
  });
  return gap;
}

}  // namespace yoke::engines::batched
