#pragma once

#include "joints.hpp"

// Revolute joints: a pin that holds two points together, and a drive that turns about it.
namespace yoke::engines::batched {

template <class Real>
YOKE_INLINE Vec<Real> operator*(Symmetric<Real> const& matrix, Vec<Real> vec) {
  return {mad(matrix.xx, vec.x, matrix.xy * vec.y), mad(matrix.xy, vec.x, matrix.yy * vec.y)};
}

// Returns the matrix that turns a change of the anchors' relative velocity into its impulse.
template <class Real>
YOKE_INLINE Symmetric<Real> pin_mass_of(Ends<Real> const& ends, Vec<Real> a, Vec<Real> b) {
  Real const linear = ends.parent_inverse.linear + ends.child_inverse.linear;
  Vec<Real> const turn_a = ends.parent_inverse.angular * a;
  Vec<Real> const turn_b = ends.child_inverse.angular * b;
  Real const xx = mad(turn_a.y, a.y, mad(turn_b.y, b.y, linear));
  Real const yy = mad(turn_a.x, a.x, mad(turn_b.x, b.x, linear));
  Real const xy = mad(turn_a.x, a.y, turn_b.x * b.y);
  Real const scale = 1 / at_least(mad(xx, yy, -xy * xy), linear * linear);
  return {scale * yy, scale * xy, scale * xx};
}

template <class Real>
YOKE_INLINE void push_hinge(Ends<Real> const& ends, Vec<Real> parent_arm, Vec<Real> child_arm,
                            Motion<Real> const& impulse, Motion<Real>& parent,
                            Motion<Real>& child) {
  auto const give = [&](Motion<Real>& body, Real linear, Real angular, Vec<Real> arm) {
    Real const moment =
        mad(arm.x, impulse.linear.y, mad(-arm.y, impulse.linear.x, impulse.angular));
    body = {moved(body.linear, linear, impulse.linear), mad(angular, moment, body.angular)};
  };
  give(parent, -ends.parent_inverse.linear, -ends.parent_inverse.angular, parent_arm);
  give(child, ends.child_inverse.linear, ends.child_inverse.angular, child_arm);
}

template <class View>
YOKE_INLINE HingeRow<typename View::Real> hinge_row(View const& view, int hinge) {
  using Real = typename View::Real;
  Engine const& engine = view.engine;
  Link<Real> const link = view.load(engine.links, hinge);
  int const parent = common(link.ends.parent);
  int const child = common(link.ends.child);
  Vec<Real> const a = rotated(link.parent_anchor, view.load(engine.headings, parent));
  Vec<Real> const b = rotated(link.child_anchor, view.load(engine.headings, child));
  Symmetric<Real> const pin_mass = pin_mass_of(link.ends, a, b);
  Vec<Real> const dragged =
      left_of(moved(link.ends.parent_inverse.angular * a, link.ends.child_inverse.angular, b));
  Vec<Real> const coupling = pin_mass * dragged;
  // With the pin held, the bodies turn about it and not about their centres.
  Real yield = link.ends.parent_inverse.angular + link.ends.child_inverse.angular;
  if (engine.sweeps.converge) yield = at_least(yield - dot(coupling, dragged), 1e-5F * yield);
  Real const angle = view.load(engine.poses, child).angular -
                     view.load(engine.poses, parent).angular - link.rest_angle;
  return {view.load(engine.hinge_rows, hinge).impulse,
          link.ends,
          a,
          b,
          pin_mass,
          coupling,
          drive_of(1 / yield, view.load(engine.motors, hinge), link.low - angle, link.high - angle,
                   engine.steps_per_second)};
}

template <class View, class Real>
YOKE_INLINE void warm_start(View const& view, HingeRow<Real> const& row) {
  with_ends(view, view.engine.velocities, row.ends, [&](Motion<Real>& parent, Motion<Real>& child) {
    push_hinge(row.ends, row.parent_arm, row.child_arm, row.impulse, parent, child);
  });
}

template <class View, class Real>
YOKE_INLINE void relax(View const& view, HingeRow<Real>& row, float relaxation) {
  with_ends(view, view.engine.velocities, row.ends, [&](Motion<Real>& parent, Motion<Real>& child) {
    Vec<Real> const drift = moved(child.linear, child.angular, left_of(row.child_arm)) -
                            moved(parent.linear, parent.angular, left_of(row.parent_arm));
    Real speed = child.angular - parent.angular;
    if (view.engine.sweeps.converge)
      speed = mad(-row.coupling.x, drift.x, mad(-row.coupling.y, drift.y, speed));
    Real const total = driven(row.drive, row.impulse.angular, speed, relaxation);
    Real const turn = total - row.impulse.angular;
    Vec<Real> const pin =
        moved(splat<Real>(-relaxation) * (row.pin_mass * drift), -turn, row.coupling);
    row.impulse = {row.impulse.linear + pin, total};
    push_hinge(row.ends, row.parent_arm, row.child_arm, {pin, turn}, parent, child);
  });
}

// Moves the bodies of the `unsolved` lanes, and returns the lanes whose hinge was out of tolerance.
template <class View, class Real>
YOKE_INLINE Mask<Real> close_hinge(View const& view, Link<Real> const& link, Mask<Real> unsolved) {
  constexpr float longest_turn = 4 * angular_slop;
  Ends<Real> const& ends = link.ends;
  Mask<Real> was_open = {};
  with_ends(view, view.engine.poses, ends, [&](Motion<Real>& parent, Motion<Real>& child) {
    Real const excess =
        clamp(beyond_limits(link, child.angular - parent.angular - link.rest_angle, angular_slop),
              -longest_turn, longest_turn);
    Real const turn = (unsolved ? excess : Real()) * link.turning_mass;
    parent.angular = mad(ends.parent_inverse.angular, turn, parent.angular);
    child.angular = mad(-ends.child_inverse.angular, turn, child.angular);
    Vec<Real> const a = rotated(link.parent_anchor, heading_of(parent.angular));
    Vec<Real> const b = rotated(link.child_anchor, heading_of(child.angular));
    Vec<Real> const gap = select(unsolved, (parent.linear - child.linear) + (a - b), Vec<Real>());
    push_hinge(ends, a, b, {pin_mass_of(ends, a, b) * gap, Real()}, parent, child);
    was_open = dot(gap, gap) > slop * slop || magnitude(excess) > angular_slop;
  });
  return was_open;
}

}  // namespace yoke::engines::batched
