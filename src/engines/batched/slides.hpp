#pragma once

#include "joints.hpp"

// Prismatic joints, wheels, welds and springs, as rows of one degree of freedom each. A weld is a
// slide without travel, and a spring is one whose axis follows its anchors.
namespace yoke::engines::batched {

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

// Returns the direction of a vector, or `otherwise` if it is too short to have one.
template <class Real>
YOKE_INLINE Vec<Real> direction_of(Vec<Real> vec, Vec<Real> otherwise) {
  Real const length = root(dot(vec, vec));
  return select(length > 1e-6F, (1 / length) * vec, otherwise);
}

// Where the child of a slide is, and the directions in which it can move.
template <class Real>
struct SlideGeometry {
  YOKE_INLINE SlideGeometry(Link<Real> const& link, Slide<Real> const& slide, bool is_spring,
                            Frame<Real> const& parent, Frame<Real> const& child) {
    Vec<Real> axis = rotated(slide.axis, parent.heading);
    Vec<Real> const b = rotated(link.child_anchor, child.heading);
    Vec<Real> const a = (child.centre - parent.centre) + b;
    Vec<Real> const apart = a - rotated(link.parent_anchor, parent.heading);
    if (is_spring) axis = direction_of(apart, axis);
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
  SlideGeometry<Real> const now(link, slide, engine.is_spring(number),
                                frame_of(view, common(link.ends.parent)),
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
  write(now.axial, {(slide.rest - now.travel) * slide.stiffness * give, is_sprung ? far : zero},
        -far, far, give * engine.steps_per_second);
  Real const to_low = link.low - now.travel;
  Real const to_high = link.high - now.travel;
  if (is_wheel) {
    write(turning<Real>(), motor, -far, far, zero);
    write(now.axial, off, to_low, to_high, zero);
    write(now.across, rigid, -far, far, zero);
  } else if (engine.is_spring(number)) {
    write(now.axial, off, to_low, to_high, zero);
    while (row % Engine::rows_per_slide != 0) write(now.axial, off, -far, far, zero);
  } else {
    bool const is_weld = engine.is_weld(number);
    write(is_weld || engine.sweeps.converge ? without_turning(link, now.axial) : now.axial,
          is_weld ? rigid : motor, to_low, to_high, zero);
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

// Moves the bodies of the `unsolved` lanes, and returns the lanes whose slide was out of tolerance.
template <class View>
YOKE_INLINE auto close_slide(View const& view, int number, Mask<typename View::Real> unsolved) {
  using Real = typename View::Real;
  Engine const& engine = view.engine;
  Link<Real> const link = view.load(engine.links, engine.hinges + number);
  bool const is_spring = engine.is_spring(number);
  bool const turns = is_spring || engine.is_wheel(number);
  Mask<Real> was_open = {};
  with_ends(view, engine.poses, link.ends, [&](Motion<Real>& parent, Motion<Real>& child) {
    auto const correct = [&](Jacobian<Real> jacobian, Real error, float allowed) {
      push(link.ends, jacobian, (unsolved ? -error : Real()) / yield_of(link.ends, jacobian),
           parent, child);
      was_open = was_open || magnitude(error) > allowed;
    };
    if (!turns) {
      correct(turning<Real>(), child.angular - parent.angular - link.rest_angle, angular_slop);
    }
    SlideGeometry<Real> const now(link, view.load(engine.slides, number), is_spring,
                                  frame_of(parent), frame_of(child));
    correct(turns ? now.axial : without_turning(link, now.axial),
            beyond_limits(link, now.travel, 0), slop);
    if (!is_spring)
      correct(turns ? now.across : without_turning(link, now.across), now.stray, slop);
  });
  return was_open;
}

}  // namespace yoke::engines::batched
