#include "objects.hpp"

#include <algorithm>
#include <array>

#include "model/anatomy.hpp"

namespace yoke::engines {
namespace {

static_assert(Body::max_corners == b2_maxPolygonVertices && model::linear_slop == b2_linearSlop);

void add_ground_fixture(b2Body& ground, b2Shape const& shape, float friction) {
  b2FixtureDef fixture;
  fixture.shape = &shape;
  fixture.friction = friction;
  ground.CreateFixture(&fixture);
}

template <class Definition>
Definition defined(Joint const& joint, b2Body* parent, b2Body* child) {
  Definition definition;
  definition.bodyA = parent;
  definition.bodyB = child;
  definition.localAnchorA = vector_of(joint.parent_anchor);
  definition.localAnchorB = vector_of(joint.child_anchor);
  definition.enableMotor = joint.has_motor();
  definition.enableLimit = joint.limited;
  return definition;
}

template <class Definition>
Definition sliding(Joint const& joint, b2Body* parent, b2Body* child) {
  auto definition = defined<Definition>(joint, parent, child);
  definition.localAxisA = vector_of(joint.axis);
  // Box2D measures travel from where the anchors coincide. A rounding error counts as no offset.
  float const apart = b2Dot(child->GetWorldPoint(definition.localAnchorB) -
                                parent->GetWorldPoint(definition.localAnchorA),
                            parent->GetWorldVector(definition.localAxisA));
  float const start = std::abs(apart) < b2_linearSlop / 10 ? 0 : apart;
  definition.lowerTranslation = start + joint.limits.low;
  definition.upperTranslation = start + joint.limits.high;
  return definition;
}

b2DistanceJointDef spring_of(Joint const& joint, b2Body* parent, b2Body* child) {
  b2DistanceJointDef spring;
  spring.Initialize(parent, child, parent->GetWorldPoint(vector_of(joint.parent_anchor)),
                    child->GetWorldPoint(vector_of(joint.child_anchor)));
  spring.minLength = joint.limited ? spring.length + joint.limits.low : 0;
  spring.maxLength = joint.limited ? spring.length + joint.limits.high : FLT_MAX;
  if (joint.length > 0) spring.length = joint.length;
  b2LinearStiffness(spring.stiffness, spring.damping, joint.frequency, joint.damping, parent,
                    child);
  return spring;
}

}  // namespace

b2Body* add_body(b2World& world, Body const& body, int number, model::BodyFactors factors) {
  b2CircleShape circle;
  b2PolygonShape polygon;
  circle.m_radius = body.radius;
  if (body.is_box) {
    polygon.SetAsBox(body.corners[2].x, body.corners[2].y);
  } else if (body.corner_count > 0) {
    std::array<b2Vec2, b2_maxPolygonVertices> corners;
    std::transform(body.corners, body.corners + body.corner_count, corners.begin(), vector_of);
    polygon.Set(corners.data(), body.corner_count);
  }
  b2BodyDef definition;
  definition.type = body.is_static ? b2_staticBody : b2_dynamicBody;
  definition.linearDamping = body.linear_damping;
  definition.angularDamping = body.angular_damping;
  definition.position = vector_of(body.pose.position);
  definition.angle = body.pose.angle;
  definition.userData.pointer = number + 1;
  b2FixtureDef fixture;
  fixture.shape = body.corner_count == 0 ? static_cast<b2Shape*>(&circle) : &polygon;
  fixture.density = body.density * factors.mass;
  fixture.friction = body.friction * factors.friction;
  fixture.restitution = body.restitution;
  fixture.filter.groupIndex = body.collides ? 0 : -1;
  b2Body* const made = world.CreateBody(&definition);
  if (body.collides || !body.is_static) made->CreateFixture(&fixture);
  return made;
}

b2Joint* add_joint(Joint const& joint, b2Body* parent, b2Body* child) {
  b2World& world = *child->GetWorld();
  float const starting_angle = child->GetAngle() - parent->GetAngle();
  if (joint.kind == Joint::Kind::revolute) {
    auto hinge = defined<b2RevoluteJointDef>(joint, parent, child);
    hinge.referenceAngle = starting_angle;
    hinge.lowerAngle = joint.limits.low;
    hinge.upperAngle = joint.limits.high;
    return world.CreateJoint(&hinge);
  }
  if (joint.kind == Joint::Kind::prismatic) {
    auto slide = sliding<b2PrismaticJointDef>(joint, parent, child);
    slide.referenceAngle = starting_angle;
    return world.CreateJoint(&slide);
  }
  if (joint.kind == Joint::Kind::weld) {
    b2WeldJointDef weld;
    weld.Initialize(parent, child, child->GetWorldPoint(vector_of(joint.child_anchor)));
    return world.CreateJoint(&weld);
  }
  if (joint.kind == Joint::Kind::spring) {
    b2DistanceJointDef const spring = spring_of(joint, parent, child);
    return world.CreateJoint(&spring);
  }
  auto wheel = sliding<b2WheelJointDef>(joint, parent, child);
  b2LinearStiffness(wheel.stiffness, wheel.damping, joint.frequency, joint.damping, parent, child);
  return world.CreateJoint(&wheel);
}

float position_of(b2DistanceJoint const& spring) { return spring.GetCurrentLength(); }

float speed_of(b2DistanceJoint& spring) {
  b2Vec2 axis = spring.GetAnchorB() - spring.GetAnchorA();
  axis.Normalize();
  return b2Dot(axis, spring.GetBodyB()->GetLinearVelocityFromWorldPoint(spring.GetAnchorB()) -
                         spring.GetBodyA()->GetLinearVelocityFromWorldPoint(spring.GetAnchorA()));
}

b2Body* add_edge(b2World& world, Point from, Point to, float friction) {
  b2EdgeShape edge;
  edge.SetTwoSided(vector_of(from), vector_of(to));
  b2BodyDef const body;
  b2Body* const ground = world.CreateBody(&body);
  add_ground_fixture(*ground, edge, friction);
  return ground;
}

void add_block(b2Body& ground, Block const& block, float friction) {
  b2Vec2 const half = 0.5F * (vector_of(block.high) - vector_of(block.low));
  b2PolygonShape box;
  box.SetAsBox(half.x, half.y, vector_of(block.low) + half, 0);
  add_ground_fixture(ground, box, friction);
}

}  // namespace yoke::engines
