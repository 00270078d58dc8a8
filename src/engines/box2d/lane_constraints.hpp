#pragma once

#include <cstdint>

#include "lockstep.hpp"

// Box2D's sequential impulse solver, with one world per SIMD lane. Every expression is grouped as
// in Box2D so that it rounds the same way; the lockstep tests notice any rearrangement.
namespace yoke::engines::lanes {

using Real = float __attribute__((vector_size(lockstep_lanes * sizeof(float))));
using Mask = std::int32_t __attribute__((vector_size(lockstep_lanes * sizeof(float))));

inline Real at_least(Real x, Real low) { return x > low ? x : low; }

inline Real within(Real x, Real bound) { return at_least(-bound, x < bound ? x : bound); }

struct Vec {
  Real x, y;
};

inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
inline Vec operator*(Real s, Vec a) { return {s * a.x, s * a.y}; }
inline Real dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
inline Real cross(Vec a, Vec b) { return a.x * b.y - a.y * b.x; }
inline Vec select(Mask mask, Vec a, Vec b) { return {mask ? a.x : b.x, mask ? a.y : b.y}; }

struct Body {
  Vec velocity;  // m/s
  Real spin;     // rad/s
  Real inverse_mass, inverse_inertia;

  // The velocity that the spin adds at offset `arm` from the centre of mass.
  [[nodiscard]] Vec swing(Vec arm) const { return {spin * -arm.y, spin * arm.x}; }

  void push(Vec impulse, Real moment) {
    velocity = velocity + inverse_mass * impulse;
    spin += inverse_inertia * moment;
  }
};

struct Hinge {
  Vec arm_a, arm_b;  // m, from each centre of mass to the pivot
  Real axial_mass, motor_speed, motor_bound;
  Real lower_slack, upper_slack;   // rad/s that would just reach each limit within the step
  Real k11, k12, k21, k22, scale;  // The pivot's matrix K, and one over its determinant.
  Real motor_impulse, lower_impulse, upper_impulse;
  Vec pivot_impulse;

  void relax(Body& body_a, Body& body_b) {
    Body a = body_a;
    Body b = body_b;
    auto const twist = [](Real& total, Real updated, Body& against, Body& with) {
      Real const change = updated - total;
      total = updated;
      against.spin -= against.inverse_inertia * change;
      with.spin += with.inverse_inertia * change;
    };
    twist(motor_impulse,
          within(motor_impulse - axial_mass * (b.spin - a.spin - motor_speed), motor_bound), a, b);
    twist(lower_impulse,
          at_least(lower_impulse - axial_mass * (b.spin - a.spin + lower_slack), Real{}), a, b);
    twist(upper_impulse,
          at_least(upper_impulse - axial_mass * (a.spin - b.spin + upper_slack), Real{}), b, a);

    Vec const drift = b.velocity + b.swing(arm_b) - a.velocity - a.swing(arm_a);
    Vec const impulse = scale * Vec{k12 * drift.y - k22 * drift.x, k21 * drift.x - k11 * drift.y};
    pivot_impulse = pivot_impulse + impulse;
    body_a.velocity = a.velocity - a.inverse_mass * impulse;
    body_a.spin = a.spin - a.inverse_inertia * cross(arm_a, impulse);
    b.push(impulse, cross(arm_b, impulse));
    body_b.velocity = b.velocity;
    body_b.spin = b.spin;
  }
};

// A body's contact with the ground, at one or two points. Lanes without a contact are unchanged.
struct Footing {
  struct Spot {
    Vec arm;
    Real normal_mass, tangent_mass, bounce;
    Real normal_impulse, tangent_impulse;

    [[nodiscard]] Real speed(Body const& body, Vec direction) const {
      return dot(body.velocity + body.swing(arm), direction);
    }
  };

  Mask touches, touches_twice;
  bool any_twice;
  Vec normal, tangent;
  Real friction;
  Spot first, second;
  Vec compliance[2], mass[2];  // The rows of the two points' matrix K, and of its inverse.

  void relax(Body& body) {
    rub(body, first, touches);
    if (!any_twice) return press_one(body, touches);
    rub(body, second, touches_twice);
    // The two masks are disjoint, so both solves can start from the same state and overlap.
    Body const before = body;
    press_one(body, touches & ~touches_twice);
    press_both(before, body);
  }

  static void adopt(Body& body, Body const& changed, Mask mask) {
    body.velocity = select(mask, changed.velocity, body.velocity);
    body.spin = mask ? changed.spin : body.spin;
  }

  static void accumulate(Body& body, Vec arm, Vec direction, Real& total, Real updated, Mask mask) {
    Vec const impulse = (updated - total) * direction;
    Body pushed = body;
    pushed.push(impulse, cross(arm, impulse));
    adopt(body, pushed, mask);
    total = mask ? updated : total;
  }

  void rub(Body& body, Spot& spot, Mask mask) const {
    Real const wanted = spot.tangent_impulse - spot.tangent_mass * spot.speed(body, tangent);
    accumulate(body, spot.arm, tangent, spot.tangent_impulse,
               within(wanted, friction * spot.normal_impulse), mask);
  }

  void press_one(Body& body, Mask mask) {
    Real const wanted =
        first.normal_impulse - first.normal_mass * (first.speed(body, normal) - first.bounce);
    accumulate(body, first.arm, normal, first.normal_impulse, at_least(wanted, Real{}), mask);
  }

  // Box2D's block solver for the complementarity problem of two points. It takes the first valid
  // case of: both press, only the first, only the second, neither. Otherwise nothing changes.
  void press_both(Body before, Body& body) {
    Vec const old{first.normal_impulse, second.normal_impulse};
    Vec const free{first.speed(before, normal) - first.bounce - dot(compliance[0], old),
                   second.speed(before, normal) - second.bounce - dot(compliance[1], old)};
    Vec const both{-dot(mass[0], free), -dot(mass[1], free)};
    Vec const alone{-first.normal_mass * free.x, -second.normal_mass * free.y};
    Mask const both_hold = (both.x >= 0) & (both.y >= 0);
    Mask const first_holds = (alone.x >= 0) & (compliance[1].x * alone.x + free.y >= 0);
    Mask const second_holds = (alone.y >= 0) & (compliance[0].y * alone.y + free.x >= 0);
    Mask const neither_holds = (free.x >= 0) & (free.y >= 0);
    Vec const updated =
        select(both_hold, both,
               {first_holds ? alone.x : Real{}, (second_holds & ~first_holds) ? alone.y : Real{}});
    Mask const mask = touches_twice & (both_hold | first_holds | second_holds | neither_holds);

    Vec const on_first = (updated.x - old.x) * normal;
    Vec const on_second = (updated.y - old.y) * normal;
    before.push(on_first + on_second, cross(first.arm, on_first) + cross(second.arm, on_second));
    adopt(body, before, mask);
    first.normal_impulse = mask ? updated.x : old.x;
    second.normal_impulse = mask ? updated.y : old.y;
  }
};

}  // namespace yoke::engines::lanes
