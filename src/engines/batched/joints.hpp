#pragma once

#include "lanes.hpp"

// Joints as constraints. Their velocities are solved by sequential impulses, with speculative
// limits (Catto, "Solver2D", 2024) and soft springs (Catto, "Soft Constraints", GDC 2011). Their
// drift is removed by nonlinear Gauss-Seidel (Catto, "Understanding Constraints", GDC 2014).
namespace yoke::engines::batched {

constexpr float angular_slop = 0.034906585F;  // 2 degrees, by which a limit may be passed.
constexpr float unbounded = 1e30F;

// Lets `change` alter the poses or the velocities of a joint's two bodies.
template <class View, class Real, class Change>
YOKE_INLINE void with_ends(View const& view, Table<Motion<float>, true> table,
                           Ends<Real> const& ends, Change const& change) {
  Motion<Real> parent = view.load(table, common(ends.parent));
  Motion<Real> child = view.load(table, common(ends.child));
  change(parent, child);
  view.store(table, common(ends.parent), parent);
  view.store(table, common(ends.child), child);
}

template <class Real>
YOKE_INLINE Drive<Real> drive_of(Real mass, Motor<Real> motor, Real to_low, Real to_high,
                                 float steps_per_second) {
  return {mass, motor, at_most(to_low, 0.0F) * steps_per_second,
          at_least(to_high, 0.0F) * steps_per_second};
}

// Returns the motor's and the limits' impulse together. They act along one axis, so the motor does
// what it can, and the limits correct that.
template <class Real>
YOKE_INLINE Real driven(Drive<Real> const& drive, Real impulse, Real speed, float relaxation) {
  Real const mass = relaxation * drive.mass;
  Real const to_stop = mad(-mass, speed, impulse);
  Real const motor =
      clamp(mad(mass, drive.motor.speed, to_stop), -drive.motor.most, drive.motor.most);
  return clamp(motor, mad(mass, drive.slowest, to_stop), mad(mass, drive.fastest, to_stop));
}

// Returns by how much a position lies beyond its limits, less the slop.
template <class Real>
YOKE_INLINE Real beyond_limits(Link<Real> const& link, Real position, float allowed) {
  Real const margin = link.high - link.low < 2 * allowed ? Real() : splat<Real>(allowed);
  return position - clamp(position, link.low - margin, link.high + margin);
}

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
  if (engine.sweeps.whole_hinges) yield = at_least(yield - dot(coupling, dragged), 1e-5F * yield);
  Real const angle = view.load(engine.poses, child).angular -
                     view.load(engine.poses, parent).angular - link.rest_angle;
  return {view.load(engine.hinge_rows, hinge).impulse, link.ends, a, b, pin_mass, coupling,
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
    if (view.engine.sweeps.whole_hinges)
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

template <class Real>
YOKE_INLINE Real along(Jacobian<Real> const& jacobian, Motion<Real> const& parent,
                       Motion<Real> const& child) {
  return along(child, jacobian.direction, jacobian.child_arm,
               along(parent, -jacobian.direction, -jacobian.parent_arm, Real()));
}

template <class Real>
YOKE_INLINE void push(Ends<Real> const& ends, Jacobian<Real> const& jacobian, Real impulse,
                      Motion<Real>& parent, Motion<Real>& child) {
  push(parent, ends.parent_inverse, jacobian.direction, jacobian.parent_arm, -impulse);
  push(child, ends.child_inverse, jacobian.direction, jacobian.child_arm, impulse);
}

template <class Real>
YOKE_INLINE Jacobian<Real> turning() {
  return {Vec<Real>(), splat<Real>(1.0F), splat<Real>(1.0F)};
}

// Returns the speed that a unit impulse gives.
template <class Real>
YOKE_INLINE Real yield_of(Ends<Real> const& ends, Jacobian<Real> const& jacobian) {
  Motion<Real> parent = {};
  Motion<Real> child = {};
  push(ends, jacobian, splat<Real>(1.0F), parent, child);
  return along(jacobian, parent, child);
}

// Where the child of a prismatic or a wheel joint is, and the directions in which it can move.
template <class Real>
struct SlideGeometry {
  YOKE_INLINE SlideGeometry(Link<Real> const& link, Slide<Real> const& slide,
                            Frame<Real> const& parent, Frame<Real> const& child) {
    Vec<Real> const axis = rotated(slide.axis, parent.heading);
    Vec<Real> const b = rotated(link.child_anchor, child.heading);
    Vec<Real> const a = (child.centre - parent.centre) + b;
    Vec<Real> const apart = a - rotated(link.parent_anchor, parent.heading);
    travel = dot(axis, apart);
    stray = cross(axis, apart);
    axial = {axis, cross(a, axis), cross(b, axis)};
    across = {left_of(axis), dot(a, axis), dot(b, axis)};
  }

  Real travel, stray;
  Jacobian<Real> axial, across;
};

// Adds the angular impulse that keeps the two bodies from turning against each other.
template <class Real>
YOKE_INLINE Jacobian<Real> without_turning(Link<Real> const& link, Jacobian<Real> const& jacobian) {
  Real const shared = mad(link.ends.parent_inverse.angular, jacobian.parent_arm,
                          link.ends.child_inverse.angular * jacobian.child_arm) *
                      link.turning_mass;
  return {jacobian.direction, jacobian.parent_arm - shared, jacobian.child_arm - shared};
}

template <class View>
YOKE_INLINE void write_slide_rows(View const& view, int number) {
  using Real = typename View::Real;
  Engine const& engine = view.engine;
  Link<Real> const link = view.load(engine.links, engine.hinges + number);
  Slide<Real> const slide = view.load(engine.slides, number);
  Motor<Real> const motor = view.load(engine.motors, engine.hinges + number);
  SlideGeometry<Real> const now(link, slide, frame_of(view, common(link.ends.parent)),
                                frame_of(view, common(link.ends.child)));
  int row = number * Engine::rows_per_slide;
  auto const write = [&](Jacobian<Real> const& jacobian, Motor<Real> wanted, Real to_low,
                         Real to_high, Real softness) {
    Real const mass = 1 / (yield_of(link.ends, jacobian) + softness);
    view.store(
        engine.slide_rows, row,
        SlideRow<Real>{view.load(engine.slide_rows, row).impulse, link.ends, jacobian,
                       drive_of(mass, wanted, to_low, to_high, engine.steps_per_second), softness});
    ++row;
  };
  Real const far = splat<Real>(unbounded);
  Real const zero = {};
  Motor<Real> const off = {};
  Motor<Real> const rigid = {zero, far};
  bool const is_wheel = engine.is_wheel(number);
  // The spring, integrated implicitly, is a motor that gives way under its own impulse.
  float const seconds = engine.model.step_seconds;
  Real const resistance = mad(seconds, slide.stiffness, slide.damping);
  Mask<Real> const is_sprung = slide.stiffness > 0;
  Real const give = is_sprung ? 1 / resistance : zero;
  write(now.axial, {-now.travel * slide.stiffness * give, is_sprung ? far : zero}, -far, far,
        give * engine.steps_per_second);
  Real const to_low = link.low - now.travel;
  Real const to_high = link.high - now.travel;
  if (is_wheel) {
    write(turning<Real>(), motor, -far, far, zero);
    write(now.axial, off, to_low, to_high, zero);
    write(now.across, rigid, -far, far, zero);
  } else {
    write(engine.sweeps.whole_hinges ? without_turning(link, now.axial) : now.axial, motor, to_low,
          to_high, zero);
    write(turning<Real>(), rigid, -far, far, zero);
    write(without_turning(link, now.across), rigid, -far, far, zero);
  }
}

template <class View, class Real>
YOKE_INLINE void warm_start(View const& view, SlideRow<Real> const& row) {
  with_ends(view, view.engine.velocities, row.ends, [&](Motion<Real>& parent, Motion<Real>& child) {
    push(row.ends, row.jacobian, row.impulse, parent, child);
  });
}

template <class View, class Real>
YOKE_INLINE void relax(View const& view, SlideRow<Real>& row, float relaxation) {
  with_ends(view, view.engine.velocities, row.ends, [&](Motion<Real>& parent, Motion<Real>& child) {
    Real const before = row.impulse;
    row.impulse = driven(row.drive, before,
                         mad(row.softness, before, along(row.jacobian, parent, child)), relaxation);
    push(row.ends, row.jacobian, row.impulse - before, parent, child);
  });
}

// As close_hinge().
template <class View>
YOKE_INLINE auto close_slide(View const& view, int number, Mask<typename View::Real> unsolved) {
  using Real = typename View::Real;
  Engine const& engine = view.engine;
  Link<Real> const link = view.load(engine.links, engine.hinges + number);
  bool const is_wheel = engine.is_wheel(number);
  Mask<Real> was_open = {};
  with_ends(view, engine.poses, link.ends, [&](Motion<Real>& parent, Motion<Real>& child) {
    auto const correct = [&](Jacobian<Real> jacobian, Real error, float allowed) {
      push(link.ends, jacobian, (unsolved ? -error : Real()) / yield_of(link.ends, jacobian),
           parent, child);
      was_open = was_open || magnitude(error) > allowed;
    };
    if (!is_wheel) {
      correct(turning<Real>(), child.angular - parent.angular - link.rest_angle, angular_slop);
    }
    SlideGeometry<Real> const now(link, view.load(engine.slides, number), frame_of(parent),
                                  frame_of(child));
    correct(is_wheel ? now.axial : without_turning(link, now.axial),
            beyond_limits(link, now.travel, 0), slop);
    correct(is_wheel ? now.across : without_turning(link, now.across), now.stray, slop);
  });
  return was_open;
}

}  // namespace yoke::engines::batched
