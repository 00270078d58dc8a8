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

}  // namespace

ModelArrays::ModelArrays(Creature given, WorldSettings const& world)
    : creature(std::move(given)),
      kept_on_terrain(bodies_kept_on_terrain(creature)),
      extents(extents_of(creature)) {
  for (Sensor const& sensor : creature.sensors) {
    for (Point const ray : rays_of(sensor)) rays.push_back(ray);
  }
  static_cast<Globals&>(model) = creature;
  model.world = world;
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

physics::Scenery scenery_of(Span<Body const> bodies, Terrain const& terrain, double step_seconds) {
  physics::Scenery scenery = {terrain.points(), {}, step_seconds};
  for (Body const& body : bodies) scenery.bodies.push_back(outline_of(body));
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
