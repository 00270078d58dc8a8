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

}  // namespace yoke::engines::batched
