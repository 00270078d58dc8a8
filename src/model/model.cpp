#include "model.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace yoke::model {
namespace {

bool can_fall(Creature const& creature) {
  return std::any_of(creature.ends.begin(), creature.ends.end(),
                     [](auto const& end) { return !end.is_goal; });
}

bool has_bonus(Creature const& creature) {
  return std::any_of(creature.ends.begin(), creature.ends.end(),
                     [](auto const& end) { return end.bonus != 0; });
}

std::vector<Quantity> readings_of(Creature const& creature) {
  std::vector<Quantity> readings;
  auto const add = [&](auto const& readers) {
    for (auto const& reader : readers) readings.push_back(reader.reads);
  };
  add(creature.sensors);
  add(creature.rewards);
  add(creature.ends);
  add(creature.clauses);
  return readings;
}

}  // namespace

ModelArrays::ModelArrays(Creature given, WorldSettings const& world)
    : creature(std::move(given)),
      kept_on_terrain(bodies_kept_on_terrain(creature)),
      extents(extents_of(creature)) {
  for (Sensor const& sensor : creature.sensors) {
    for (Point const ray : rays_of(sensor)) rays.push_back(ray);
  }
  for (Quantity const& reading : readings_of(creature)) {
    auto const is_it = [&](BodyPair pair) { return pair.is(reading.owner, reading.from); };
    if (reading.is_contact() && reading.from != Joint::world &&
        std::none_of(watched.begin(), watched.end(), is_it))
      watched.push_back({reading.owner, reading.from});
  }
  static_cast<Globals&>(model) = creature;
  model.world = world;
  model.lead = lead_of(creature);
  model.motors = static_cast<int>(creature.thrusters.size());
  for (Joint const& joint : creature.joints) model.motors += joint.has_motor() ? 1 : 0;
  model.fall_term = static_cast<int>(creature.rewards.size());
  model.goal_term = model.fall_term + (can_fall(creature) ? 1 : 0);
  model.terms = model.goal_term + (has_bonus(creature) ? 1 : 0);
  model = placed_by([](auto const& values) { return values.data(); });
}

physics::Labels labels_of(Creature const& creature) {
  physics::Labels labels;
  auto const& names = creature.names;
  for (std::size_t i = 0; i < creature.sensors.size(); ++i) {
    for (int ray = 1, rays = creature.sensors[i].rays; ray <= rays; ++ray)
      labels.observations.push_back(names.sensors[i] + (rays == 1 ? "" : fmt::format("_{}", ray)));
  }
  for (std::size_t i = 0; i < creature.joints.size(); ++i) {
    if (creature.joints[i].has_motor()) labels.actions.push_back(names.joints[i]);
  }
  labels.actions.insert(labels.actions.end(), names.thrusters.begin(), names.thrusters.end());
  for (std::size_t i = 0; i < creature.bodies.size(); ++i) {
    if (creature.bodies[i].grow_x.high > 0)
      labels.body_genes.push_back(names.bodies[i] + ".grow_x");
    if (creature.bodies[i].grow_y.high > 0)
      labels.body_genes.push_back(names.bodies[i] + ".grow_y");
  }
  labels.end_conditions = names.ends;
  labels.reward_terms = names.rewards;
  if (can_fall(creature)) labels.reward_terms.emplace_back("fall_penalty");
  if (has_bonus(creature)) labels.reward_terms.emplace_back("goal_bonus");
  return labels;
}

bool is_plain(Creature const& creature) {
  auto const all = [](auto const& parts, auto const& test) {
    return std::all_of(parts.begin(), parts.end(), test);
  };
  auto const plain_body = [](Body const& body) {
    return !body.is_static && !body.collides && body.grow_x.high == 0 && body.grow_y.high == 0 &&
           body.linear_damping == 0 && body.angular_damping == 0;
  };
  auto const plain_reading = [](Quantity const& reading) {
    return reading.from == Joint::world && reading.kind != Quantity::Kind::distance &&
           reading.kind != Quantity::Kind::clock;
  };
  return creature.thrusters.empty() && creature.scatters.empty() && creature.relief.empty() &&
         all(creature.bodies, plain_body) && all(readings_of(creature), plain_reading) &&
         all(creature.joints, [](Joint const& one) { return one.kind == Joint::Kind::revolute; }) &&
         all(creature.sensors,
             [](Sensor const& one) { return one.sees_terrain && one.sees == 0; }) &&
         all(creature.ends,
             [](EndCondition const& one) { return one.clauses == 0 && one.steps == 1; });
}

physics::Scenery scenery_of(Model const& model, Parts const& parts, Terrain const& terrain) {
  using Role = physics::Scenery::Role;
  physics::Scenery scenery = {terrain.points(), {}, model.step_seconds};
  for (Body const& body : parts.bodies) {
    scenery.bodies.push_back(outline_of(body));
    scenery.roles.push_back(!body.is_static ? Role::moving
                            : body.collides ? Role::wall
                                            : Role::marker);
  }
  for (Joint const& joint : parts.joints) {
    if (joint.kind == Joint::Kind::spring)
      scenery.springs.push_back(
          {{joint.parent, joint.parent_anchor}, {joint.child, joint.child_anchor}});
  }
  int action = model.motors - model.thrusters.size;
  for (Thruster const& thruster : model.thrusters) {
    scenery.thrusters.push_back({{thruster.body, anchor_of(thruster, parts.bodies[thruster.body])},
                                 thruster.direction,
                                 action++,
                                 thruster.reverses});
  }
  for (Block const& block : terrain.blocks()) scenery.obstacles.push_back(block.corners());
  return scenery;
}

double worst_reward(Model const& model) {
  constexpr double backwards_and_tilted = 100;
  double step_cost = 0;
  for (RewardTerm const& term : model.rewards) {
    if (term.change || term.weight > 0) continue;
    step_cost -= term.weight * std::max(term.training_factor, 1.0) *
                 (term.reads.kind == Quantity::Kind::effort ? model.motors : 1);
  }
  return -backwards_and_tilted -
         std::max<double>(model.fall_penalty, model.world.training_fall_penalty) -
         step_cost * model.world.steps;
}

}  // namespace yoke::model
