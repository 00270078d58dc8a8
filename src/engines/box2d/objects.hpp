#pragma once

#include <box2d/box2d.h>

#include "model/randomization.hpp"
#include "model/terrain.hpp"

// Creates the Box2D objects for a creature's parts and its ground.
namespace yoke::engines {

using model::Block;
using model::Body;
using model::Joint;
using model::Point;

inline b2Vec2 vector_of(Point point) { return {point.x, point.y}; }

// The body's user data is its number plus one. The ground's is 0.
b2Body* add_body(b2World& world, Body const& body, int number, model::BodyFactors factors);

b2Joint* add_joint(Joint const& joint, b2Body* parent, b2Body* child);

b2Body* add_edge(b2World& world, Point from, Point to, float friction);
void add_block(b2Body& ground, Block const& block, float friction);

// Calls `use` with a joint that may have a motor, downcast to its concrete Box2D class.
template <class Use>
auto as_its_kind(Joint::Kind kind, b2Joint* joint, Use const& use) {
  if (kind == Joint::Kind::revolute) return use(*static_cast<b2RevoluteJoint*>(joint));
  if (kind == Joint::Kind::prismatic) return use(*static_cast<b2PrismaticJoint*>(joint));
  return use(*static_cast<b2WheelJoint*>(joint));
}

// A wheel's position is its suspension's travel, but its speed is its angular speed.
inline float position_of(b2RevoluteJoint const& joint) { return joint.GetJointAngle(); }
inline float position_of(b2PrismaticJoint const& joint) { return joint.GetJointTranslation(); }
inline float position_of(b2WheelJoint const& joint) { return joint.GetJointTranslation(); }

inline float speed_of(b2RevoluteJoint const& joint) { return joint.GetJointSpeed(); }
inline float speed_of(b2PrismaticJoint const& joint) { return joint.GetJointSpeed(); }
inline float speed_of(b2WheelJoint const& joint) { return joint.GetJointAngularSpeed(); }

// These give a spring's length, and its rate.
float position_of(b2DistanceJoint const& spring);
float speed_of(b2DistanceJoint& spring);

inline void set_strength(b2RevoluteJoint& joint, float most) { joint.SetMaxMotorTorque(most); }
inline void set_strength(b2PrismaticJoint& joint, float most) { joint.SetMaxMotorForce(most); }
inline void set_strength(b2WheelJoint& joint, float most) { joint.SetMaxMotorTorque(most); }

}  // namespace yoke::engines
