#include "biped.hpp"

#include <algorithm>
#include <cmath>

namespace yoke::physics {
namespace {

constexpr float gravity = 10;  // m/s^2
constexpr float ground_friction = 2.5F;
constexpr float goal_x = 190 * Terrain::spacing;  // m
constexpr float leg_length = 34.0F / 30;          // m, of thigh and of shank
constexpr float thigh_width = 8.0F / 30;          // m
constexpr float shank_width = 6.4F / 30;          // m
constexpr float hip_drop = 8.0F / 30;             // m, under the hull's origin
constexpr float max_torque = 80;                  // N m
constexpr std::array<float, Biped::motors> motor_speed = {4, 6, 4, 6};  // rad/s

b2Body* add_part(b2World& world, Pose pose, b2PolygonShape const& shape, float density,
                 float friction) {
  b2BodyDef body;
  body.type = b2_dynamicBody;
  body.position = {pose.position.x, pose.position.y};
  body.angle = pose.angle;
  b2FixtureDef fixture;
  fixture.shape = &shape;
  fixture.density = density;
  fixture.friction = friction;
  fixture.filter.groupIndex = -1;  // Parts collide with the ground only.
  b2Body* const part = world.CreateBody(&body);
  part->CreateFixture(&fixture);
  return part;
}

b2Body* add_limb(b2World& world, Pose pose, float width) {
  b2PolygonShape box;
  box.SetAsBox(width / 2, leg_length / 2);
  return add_part(world, pose, box, 1, 0.2F);
}

b2RevoluteJoint* hang_limb(b2Body* parent, float drop, b2Body* limb, float lower, float upper) {
  b2RevoluteJointDef joint;
  joint.bodyA = parent;
  joint.bodyB = limb;
  joint.localAnchorA = {0, -drop};
  joint.localAnchorB = {0, leg_length / 2};
  // Gymnasium's binding measures joint angles from the starting pose.
  joint.referenceAngle = limb->GetAngle() - parent->GetAngle();
  joint.enableMotor = true;
  joint.enableLimit = true;
  joint.lowerAngle = lower;
  joint.upperAngle = upper;
  return static_cast<b2RevoluteJoint*>(parent->GetWorld()->CreateJoint(&joint));
}

b2Body* add_edge(b2World& world, Point from, Point to) {
  b2EdgeShape edge;
  edge.SetTwoSided({from.x, from.y}, {to.x, to.y});
  b2FixtureDef fixture;
  fixture.shape = &edge;
  fixture.friction = ground_friction;
  b2BodyDef const body;
  b2Body* const ground = world.CreateBody(&body);
  ground->CreateFixture(&fixture);
  return ground;
}

}  // namespace

Biped::Biped(WalkerSettings const& settings, RandomSequence random, Mode mode)
    : settings_(settings), mode_(mode), terrain_(random), world_({0, -gravity}) {
  world_.SetContinuousPhysics(settings.continuous);
  world_.SetContactListener(this);
  build_body(random.uniform(-5, 5));
  lay_ground_near_hull();
  // The episode opens after one step with slack motors, in which the joints snap together.
  world_.Step(step_seconds, settings.velocity_iterations, settings.position_iterations);
  if (!sense()) ending = Ending::broken;
  standing_ = standing();
  milestone_x_ = hull()->GetPosition().x;
}

void Biped::build_body(float push) {
  Point const start{10 * Terrain::spacing, Terrain::level + 2 * leg_length};
  std::array<b2Vec2, 5> outline = {{{-30, 9}, {6, 9}, {34, 1}, {34, -8}, {-30, -8}}};
  for (auto& corner : outline) corner *= 1.0F / 30;
  b2PolygonShape shape;
  shape.Set(outline.data(), outline.size());
  parts_[0] = add_part(world_, {start, 0}, shape, 5, 0.1F);
  hull()->ApplyForceToCenter({push, 0}, true);

  for (int leg = 0; leg < 2; ++leg) {
    float const angle = leg == 0 ? -0.05F : 0.05F;
    float const thigh_y = start.y - leg_length / 2 + hip_drop;
    b2Body* const thigh = add_limb(world_, {{start.x, thigh_y}, angle}, thigh_width);
    joints_[2 * leg] = hang_limb(hull(), hip_drop, thigh, -0.8F, 1.1F);
    b2Body* const shank = add_limb(world_, {{start.x, thigh_y - leg_length}, angle}, shank_width);
    joints_[2 * leg + 1] = hang_limb(thigh, leg_length / 2, shank, -1.6F, -0.1F);
    parts_[2 * leg + 1] = thigh;
    parts_[2 * leg + 2] = shank;
  }
}

// Box2D visits every body at every step, so the world holds only ground that the creature can
// reach.
void Biped::lay_ground_near_hull() {
  constexpr float reach = 2.7F + b2_maxTranslation;  // m: a stretched leg, and the longest move.
  constexpr int slack = 2;  // Edges kept further out, so that swaying does not rebuild them.
  float const x = hull()->GetPosition().x;
  int const first = Terrain::edge_at(x - reach);
  int const end = Terrain::edge_at(x + reach) + 1;
  auto const lay = [&](int i) {
    edges_[i] = add_edge(world_, terrain_.point(i), terrain_.point(i + 1));
  };
  while (end_edge_ < end) lay(end_edge_++);
  while (first_edge_ > first) lay(--first_edge_);
  while (end_edge_ > end + slack) world_.DestroyBody(edges_[--end_edge_]);
  while (first_edge_ < first - slack) world_.DestroyBody(edges_[first_edge_++]);
}

void Biped::act(float const* action) {
  effort_ = 0;
  for (int i = 0; i < motors; ++i) {
    float const effort = std::min(std::abs(action[i]), 1.0F);
    effort_ += effort_cost * effort;
    if (std::isnan(effort)) continue;  // judge() ends the episode; Box2D must not see it.
    joints_[i]->SetMotorSpeed(effort == 0 ? 0 : std::copysign(motor_speed[i], action[i]));
    joints_[i]->SetMaxMotorTorque(max_torque * effort);
  }
}

// As in Gymnasium, a foot's flag follows its latest event, even if it touches another edge too.
void Biped::note_contact(b2Contact const& contact, bool touching) {
  auto const involves = [&](b2Body const* part) {
    return contact.GetFixtureA()->GetBody() == part || contact.GetFixtureB()->GetBody() == part;
  };
  if (touching && involves(hull())) hull_touched_ = true;
  for (int leg = 0; leg < 2; ++leg) {
    if (involves(parts_[2 * leg + 2])) foot_down_[leg] = touching;
  }
}

// False if anything is not finite.
bool Biped::sense() {
  float* next = observation_.data();
  *next++ = hull()->GetAngle();
  *next++ = 0.04F * hull()->GetAngularVelocity();
  *next++ = 0.12F * hull()->GetLinearVelocity().x;
  *next++ = 0.08F * hull()->GetLinearVelocity().y;
  for (int leg = 0; leg < 2; ++leg) {
    int const hip = 2 * leg;
    int const knee = hip + 1;
    *next++ = joints_[hip]->GetJointAngle();
    *next++ = joints_[hip]->GetJointSpeed() / motor_speed[hip];
    *next++ = joints_[knee]->GetJointAngle() + 1;
    *next++ = joints_[knee]->GetJointSpeed() / motor_speed[knee];
    *next++ = foot_down_[leg] ? 1 : 0;
  }
  b2Vec2 const position = hull()->GetPosition();
  terrain_.scan({position.x, position.y}, next);
  return position.IsValid() &&
         std::all_of(observation_.data(), next, [](float value) { return std::isfinite(value); });
}

// A step's reward is the change in this, less the effort.
double Biped::standing() const {
  return 130.0 / 30 * hull()->GetPosition().x - 5.0 * std::abs(hull()->GetAngle());
}

bool Biped::stalls() {
  if (mode_ != Mode::training || settings_.stall_steps == 0) return false;
  float const x = hull()->GetPosition().x;
  if (x >= milestone_x_ + settings_.stall_distance) {
    milestone_x_ = x;
    milestone_step_ = steps;
  }
  return steps - milestone_step_ >= settings_.stall_steps;
}

void Biped::judge() {
  ++steps;
  if (!sense() || std::isnan(effort_)) {
    ending = Ending::broken;
    return;
  }
  float const x = hull()->GetPosition().x;
  if (hull_touched_ || x < 0) {
    reward -= mode_ == Mode::training ? settings_.training_fall_penalty : fall_penalty;
    ending = Ending::fell;
    return;
  }
  double const previous = standing_;
  standing_ = standing();
  reward += standing_ - previous - effort_;
  if (x > goal_x) {
    ending = Ending::finished;
  } else if (steps >= settings_.steps) {
    ending = Ending::out_of_time;
  } else if (stalls()) {
    ending = Ending::stalled;
  } else {
    lay_ground_near_hull();
  }
}

void Biped::observe(float* observation) const {
  std::copy(observation_.begin(), observation_.end(), observation);
}

Scenery Biped::scenery() const {
  Scenery scenery;
  scenery.step_seconds = step_seconds;
  for (int i = 0; i < Terrain::points; ++i) scenery.ground.push_back(terrain_.point(i));
  for (b2Body const* part : parts_) {
    auto const& shape = *static_cast<b2PolygonShape const*>(part->GetFixtureList()->GetShape());
    auto& outline = scenery.bodies.emplace_back();
    for (int i = 0; i < shape.m_count; ++i) {
      outline.push_back({shape.m_vertices[i].x, shape.m_vertices[i].y});
    }
  }
  return scenery;
}

std::vector<Pose> Biped::poses() const {
  std::vector<Pose> poses;
  for (b2Body const* part : parts_) {
    poses.push_back({{part->GetPosition().x, part->GetPosition().y}, part->GetAngle()});
  }
  return poses;
}

}  // namespace yoke::physics
