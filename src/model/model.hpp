#pragma once

#include "anatomy.hpp"
#include "terrain.hpp"

namespace yoke::model {

// A creature and its task as constant flat arrays, which a kernel captures by value.
struct Model : Globals {
  WorldSettings world;
  Span<Body const> bodies;
  Span<Joint const> joints;
  Span<Sensor const> sensors;
  Span<RewardTerm const> rewards;
  Span<EndCondition const> ends;
  Span<Point const> rays;  // One for each observation, as it lies while its body is not turned.
  Span<int const> kept_on_terrain;
  Span<Extent const> extents;
  int motors;
  int fall_term, goal_term, terms;  // A fall's cost and a goal's bonus follow the reward's terms.
};

// Owns the arrays of a Model on the host.
struct ModelArrays {
  ModelArrays(Creature given, WorldSettings const& world);
  ModelArrays(ModelArrays const&) = delete;

  // Returns the model with each array where place(vector) puts it, such as on a device.
  template <class Place>
  [[nodiscard]] Model placed_by(Place const& place) const {
    Model moved = model;
    auto const move = [&](auto& span, auto const& values) {
      span = {place(values), static_cast<int>(values.size())};
    };
    move(moved.bodies, creature.bodies);
    move(moved.joints, creature.joints);
    move(moved.sensors, creature.sensors);
    move(moved.rewards, creature.rewards);
    move(moved.ends, creature.ends);
    move(moved.rays, rays);
    move(moved.kept_on_terrain, kept_on_terrain);
    move(moved.extents, extents);
    return moved;
  }

  Creature creature;
  std::vector<Point> rays;
  std::vector<int> kept_on_terrain;
  std::vector<Extent> extents;
  Model model = {};
};

physics::Labels labels_of(Creature const& creature);

// Returns what a film needs of the bodies and the ground.
physics::Scenery scenery_of(Span<Body const> bodies, Terrain const& terrain, double step_seconds);

// Returns a reward under that of any episode that does not break.
double worst_reward(Model const& model);

// Declares the settings' keys, for read_world() and for io::Deck::check().
void declare(io::Deck& deck, WorldSettings& settings);

// Returns an SVG picture of the creature at its start, with its joints and rays, and of a terrain.
std::string drawing(Creature const& creature, RandomId const& id);

constexpr double furthest = 1e4;  // m. Beyond it, single precision is coarser than Box2D's skin.

// These are stages of read_creature(). The first lets the deck inherit from task.creature.
void inherit_creature(io::Deck& deck);
void read_bodies_and_joints(io::Deck& deck, Creature& creature);

}  // namespace yoke::model
