#pragma once

#include "arithmetic.hpp"

// What the engine stores for each episode. Every member is a 32-bit word. Where a record begins
// with an `impulse`, that is all that the solver changes in it.
namespace yoke::engines::batched {

// The two bodies of a joint. The world is a body after the last, which nothing moves.
template <class Real>
struct Ends {
  Whole<Real> parent, child;
  InverseMass<Real> parent_inverse, child_inverse;
};

// A joint as this episode's creature has it.
template <class Real>
struct Link {
  Ends<Real> ends;
  Vec<Real> parent_anchor, child_anchor;  // From each centre of mass.
  Real rest_angle;
  Real turning_mass;  // kg m^2, against a torque between the two.
  Real low, high;     // rad or m. Without limits, they are out of reach.
};

// What any joint but a hinge has besides.
template <class Real>
struct Slide {
  Vec<Real> axis;
  Real stiffness, damping;  // N/m, N s/m
  Real rest;                // m, the travel at which its spring is slack.
};

template <class Real>
struct Motor {
  Real speed;
  Real most;  // The impulse that it can give in a step.
};

// One degree of freedom, which a motor drives as far as limits let it.
template <class Real>
struct Drive {
  Real mass;
  Motor<Real> motor;
  Real slowest, fastest;  // The speeds that reach the limits within the step.
};

template <class Real>
struct Symmetric {
  Real xx, xy, yy;
};

template <class Real>
struct HingeRow {
  Motion<Real> impulse;
  Ends<Real> ends;
  Vec<Real> parent_arm, child_arm;
  Symmetric<Real> pin_mass;
  Vec<Real> coupling;  // The pin's impulse that undoes what a unit angular impulse does to it.
  Drive<Real> drive;
};

template <class Real>
struct Jacobian {
  Vec<Real> direction;
  Real parent_arm, child_arm;
};

template <class Real>
struct SlideRow {
  Real impulse;
  Ends<Real> ends;
  Jacobian<Real> jacobian;
  Drive<Real> drive;
  Real softness;  // The speed that a unit of impulse gives away, for a spring.
};

template <class Real>
struct ContactImpulse {
  Real normal, tangent;
};

// A point on one shape and a line on the other, each in its owner's frame.
template <class Real>
struct ContactPoint {
  ContactImpulse<Real> impulse;
  Whole<Real> key;      // The partner's number, and then the manifold's feature.
  Whole<Real> on_body;  // Whether the line is the body's, or its partner's.
  Vec<Real> normal;
  Real offset;  // It includes both radii.
  Vec<Real> point;
  Real radius;  // Of the point's shape.
  Real friction, restitution;
};

// What the next step takes over from a ContactPoint.
struct WarmStart {
  ContactImpulse<float> impulse;
  int key;
};

template <class Real>
struct Count {
  Whole<Real> value;
};

template <class Real>
struct ContactEnd {
  Whole<Real> body;
  InverseMass<Real> inverse;
  Real normal_arm, tangent_arm;
};

// A contact with the ground has one end that moves, and one between bodies has two.
using Grounded = std::integral_constant<int, 1>;
using Paired = std::integral_constant<int, 2>;

template <class Real, class Kind>
struct ContactRow {
  ContactImpulse<Real> impulse;
  Whole<Real> point;
  Vec<Real> normal;  // Towards the first end.
  Real normal_mass, tangent_mass;
  Real bias;  // Added to the ends' motion along the normal, it gives what must not be negative.
  Real friction;
  ContactEnd<Real> ends[Kind::value];
};

}  // namespace yoke::engines::batched
