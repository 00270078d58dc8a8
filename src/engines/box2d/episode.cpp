#include "episode.hpp"

#include <algorithm>
#include <limits>

namespace yoke::engines {

Box2dEpisode::Box2dEpisode(std::shared_ptr<model::ModelArrays const> arrays, RandomId const& id,
                           physics::Mode mode)
    : arrays_(std::move(arrays)),
      model_(arrays_->model),
      body_plans_(arrays_->creature.bodies),
      joint_plans_(arrays_->creature.joints),
      contacts_(model_.bodies.size + model_.watched.size),
      efforts_(model_.motors),
      observation_(model_.rays.size),
      streaks_(model_.ends.size),
      terms_(mode == physics::Mode::training ? 0 : model_.terms + model_.rewards.size),
      state_{mode == physics::Mode::training},
      random_(id),
      terrain_(model_.terrain, random_, model_.relief),
      edges_(model_.terrain.points - 1),
      world_({0, -model_.gravity}) {
  world_.SetContinuousPhysics(model_.world.continuous);
  world_.SetContactListener(this);
  build(id);
  lay_ground_nearby();
  // An episode starts after one step with the motors off, in which the joints snap together.
  step_world();
  rules().start();
  ending = state_.ending;
}

void Box2dEpisode::build(RandomId const& id) {
  model::BodyFactors const factors(model_, id);
  ground_friction_ = model_.terrain.friction * factors.friction;
  scatter(model_.scatters, id, terrain_.view, model::span_of(body_plans_),
          model::span_of(joint_plans_));
  for (Body const& body : body_plans_) {
    b2Body* const made = add_body(world_, body, static_cast<int>(bodies_.size()), factors);
    if (body.push > 0) made->ApplyForceToCenter({random_.uniform(-body.push, body.push), 0}, true);
    bodies_.push_back(made);
  }
  for (Joint const& joint : joint_plans_) {
    b2BodyDef const post;
    b2Body* const parent =
        joint.parent == Joint::world ? world_.CreateBody(&post) : bodies_[joint.parent];
    joints_.push_back(add_joint(joint, parent, bodies_[joint.child]));
  }
}

// Box2D visits every body at every step, so the world holds only the ground that the creature can
// reach. An obstacle is attached to the edge where it starts.
void Box2dEpisode::lay_ground_nearby() {
  constexpr int slack = 2;  // Extra edges are kept, so that swaying does not rebuild them.
  model::Terrain const& terrain = terrain_.view;
  float left = std::numeric_limits<float>::max();
  float right = -left;
  for (auto const& [body, reach] : model_.extents) {
    left = std::min(left, position(body).x - (reach + b2_maxTranslation));
    right = std::max(right, position(body).x + (reach + b2_maxTranslation));
  }
  int const behind = terrain.blocks().size == 0 ? 0 : Block::widest - 1;
  int const first = std::max(terrain.edge_at(left) - behind, 0);
  int const end = terrain.edge_at(right) + 1;
  auto const lay = [&](int i) {
    edges_[i] = add_edge(world_, terrain.point(i), terrain.point(i + 1), ground_friction_);
    for (Block const& block : terrain.blocks()) {
      if (block.edge == i) add_block(*edges_[i], block, ground_friction_);
    }
  };
  while (end_edge_ < end) lay(end_edge_++);
  while (first_edge_ > first) lay(--first_edge_);
  while (end_edge_ > end + slack) world_.DestroyBody(edges_[--end_edge_]);
  while (first_edge_ < first - slack) world_.DestroyBody(edges_[first_edge_++]);
}

void Box2dEpisode::act(float const* action) {
  float* effort = efforts_.data();
  for (int i = 0; i < model_.joints.size; ++i) {
    Joint const& joint = model_.joints[i];
    if (!joint.has_motor()) continue;
    model::MotorCommand const command(joint, *action++);
    *effort++ = command.effort;
    if (std::isnan(command.effort)) continue;  // This ends the episode, and Box2D must not see it.
    as_its_kind(joint.kind, joints_[i], [&](auto& motor) {
      motor.SetMotorSpeed(command.speed);
      set_strength(motor, command.strength);
    });
  }
  for (model::Thruster const& thruster : model_.thrusters) {
    model::ThrusterCommand const command(thruster, *action++);
    *effort++ = command.effort;
    if (!(command.effort > 0)) continue;
    b2Body& body = *bodies_[thruster.body];
    body.SetAwake(true);  // Or a body that a weak thruster pushes would fall asleep and stop.
    body.ApplyForce(command.force * body.GetWorldVector(vector_of(thruster.direction)),
                    body.GetWorldPoint(vector_of(anchor_of(thruster, shape(thruster.body)))), true);
  }
}

void Box2dEpisode::step_world() {
  world_.Step(model_.step_seconds, model_.world.velocity_iterations,
              model_.world.position_iterations);
}

void Box2dEpisode::step(float const* action) {
  act(action);
  step_world();
  rules().post_step();
  reward = state_.reward;
  steps = state_.steps;
  ending = state_.ending;
  end_condition = state_.end_condition;
  if (!state_.training) reward_terms.assign(terms_.begin(), terms_.begin() + model_.terms);
  if (ending == physics::Ending::none) lay_ground_nearby();
}

float Box2dEpisode::joint_position(int joint) const {
  if (model_.joints[joint].kind == Joint::Kind::weld) return 0;
  if (model_.joints[joint].kind == Joint::Kind::spring)
    return position_of(*static_cast<b2DistanceJoint*>(joints_[joint]));
  return as_its_kind(model_.joints[joint].kind, joints_[joint],
                     [](auto const& one) { return position_of(one); });
}

float Box2dEpisode::joint_speed(int joint) const {
  if (model_.joints[joint].kind == Joint::Kind::weld) return 0;
  if (model_.joints[joint].kind == Joint::Kind::spring)
    return speed_of(*static_cast<b2DistanceJoint*>(joints_[joint]));
  return as_its_kind(model_.joints[joint].kind, joints_[joint],
                     [](auto const& one) { return speed_of(one); });
}

void Box2dEpisode::note_contact(b2Contact& contact, bool begins) {
  auto const number_of = [](b2Fixture* fixture) {
    return static_cast<int>(fixture->GetBody()->GetUserData().pointer) - 1;
  };
  int const one = number_of(contact.GetFixtureA());
  int const other = number_of(contact.GetFixtureB());
  for_contact_sensors(model_, std::max(one, other), std::min(one, other),
                      [&](int sensor) { contacts_[sensor].note(begins); });
}

void Box2dEpisode::observe(float* observation) const {
  std::copy(observation_.begin(), observation_.end(), observation);
}

physics::Scenery Box2dEpisode::scenery() const {
  return scenery_of(model_, {model::span_of(body_plans_), model::span_of(joint_plans_)},
                    terrain_.view);
}

std::vector<physics::Pose> Box2dEpisode::poses() const {
  std::vector<physics::Pose> poses(bodies_.size());
  for (int i = 0; i < model_.bodies.size; ++i) poses[i] = {position(i), angle(i)};
  return poses;
}

}  // namespace yoke::engines
