#pragma once

#include "geometry.hpp"

// How joints place bodies, and how genes stretch them. A kernel can call all of it.
namespace yoke::model {

// The bodies and joints of a creature.
struct Parts {
  // Returns the joint that hangs the body on the world or on a body before it, or -1. A spring does
  // not say where its body is.
  [[nodiscard]] YOKE_INLINE int first_joint_of(int body) const {
    for (int i = 0; i < joints.size; ++i) {
      Joint const& joint = joints[i];
      if (joint.child == body && joint.parent < body && joint.kind != Joint::Kind::spring) return i;
    }
    return -1;
  }

  [[nodiscard]] YOKE_INLINE bool is_fixed(int body) const {
    return body == Joint::world || bodies[body].is_static;
  }

  // Returns where the joint's parent holds it, in the world's frame.
  [[nodiscard]] YOKE_INLINE Point pivot_of(int number) const {
    Joint const& joint = joints[number];
    if (joint.parent == Joint::world) return joint.parent_anchor;
    return placed(joint.parent_anchor, bodies[joint.parent].pose);
  }

  // Returns the position of the joint's child at which the two anchors meet.
  [[nodiscard]] YOKE_INLINE Point snug_position(int number) const {
    Joint const& joint = joints[number];
    return pivot_of(number) - turned(joint.child_anchor, bodies[joint.child].pose.angle);
  }

  [[nodiscard]] YOKE_INLINE float lowest_y() const {
    float lowest = INFINITY;
    for (Body const& body : bodies) {
      if (body.is_static) continue;
      if (body.corner_count == 0) lowest = lesser(lowest, body.pose.position.y - body.radius);
      for (int i = 0; i < body.corner_count; ++i)
        lowest = lesser(lowest, placed(body.corners[i], body.pose).y);
    }
    return lowest;
  }

  Span<Body const> bodies;
  Span<Joint const> joints;
};

inline Parts parts_of(Creature const& creature) {
  return {span_of(creature.bodies), span_of(creature.joints)};
}

// Writes the parts as the body genes shape them. A gene of 0, or null for all, gives the middle of
// an interval. Limbs stay at their joints, and a creature that is jointed to nothing fixed is
// lifted to stand as high as before.
YOKE_INLINE Parts grow(Parts const& young, float const* genes, Body* bodies, Joint* joints) {
  auto const factor = [&](Interval growth) {
    if (growth.high == 0) return 1.0F;
    float const gene = genes == nullptr ? 0 : *genes++;
    return 0.5F * (growth.low + growth.high + (growth.high - growth.low) * math::tanh(gene));
  };
  Parts const adult = {{bodies, young.bodies.size}, {joints, young.joints.size}};
  bool is_free = true;
  for (int j = 0; j < young.joints.size; ++j) {
    joints[j] = young.joints[j];
    is_free = is_free && !young.is_fixed(joints[j].parent) && !young.is_fixed(joints[j].child);
  }
  for (int i = 0; i < young.bodies.size; ++i) {
    Body& body = bodies[i] = young.bodies[i];
    float const x = factor(body.grow_x);
    float const y = body.corner_count == 0 ? x : factor(body.grow_y);
    auto const stretch = [&](Point& point) { point = {x * point.x, y * point.y}; };
    body.growth = {x, y};
    body.radius *= x;
    for (int corner = 0; corner < body.corner_count; ++corner) stretch(body.corners[corner]);
    for (int j = 0; j < young.joints.size; ++j) {
      if (joints[j].parent == i) stretch(joints[j].parent_anchor);
      if (joints[j].child == i) stretch(joints[j].child_anchor);
    }
    if (int const joint = young.first_joint_of(i); joint >= 0 && !body.is_static) {
      body.pose.position =
          body.pose.position - young.snug_position(joint) + adult.snug_position(joint);
    }
  }
  float const lift = is_free ? young.lowest_y() - adult.lowest_y() : 0;
  for (int i = 0; is_free && i < young.bodies.size; ++i) {
    if (!bodies[i].is_static) bodies[i].pose.position.y += lift;
  }
  return adult;
}

inline Creature grown(Creature const& creature, float const* genes) {
  Creature adult = creature;
  grow(parts_of(creature), genes, adult.bodies.data(), adult.joints.data());
  return adult;
}

}  // namespace yoke::model
