#pragma once

#include "anatomy.hpp"
#include "terrain.hpp"

namespace yoke::model {

struct BodyPair {
  [[nodiscard]] YOKE_INLINE bool is(int one, int other) const {
    return (first == one && second == other) || (first == other && second == one);
  }

  int first, second;
};

// A creature and its task as constant flat arrays, which a kernel captures by value.
struct Model : Globals {
  WorldSettings world;
  Span<Body const> bodies;
  Span<Joint const> joints;
  Span<Thruster const> thrusters;
  Span<Scatter const> scatters;
  Span<Sensor const> sensors;
  Span<RewardTerm const> rewards;
  Span<EndCondition const> ends, clauses;
  Span<float const> relief;
  Span<BodyPair const> watched;  // Their contact sensors follow those of the bodies.
  Span<Point const> rays;  // One for each observation, as it lies while its body is not turned.
  Span<int const> kept_on_terrain;
  Span<Extent const> extents;
  int lead;                         // The body whose progress counts.
  int motors;                       // Thrusters are counted too.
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
    move(moved.thrusters, creature.thrusters);
    move(moved.scatters, creature.scatters);
    move(moved.sensors, creature.sensors);
    move(moved.rewards, creature.rewards);
    move(moved.ends, creature.ends);
    move(moved.clauses, creature.clauses);
    move(moved.relief, creature.relief);
    move(moved.watched, watched);
    move(moved.rays, rays);
    move(moved.kept_on_terrain, kept_on_terrain);
    move(moved.extents, extents);
    return moved;
  }

  Creature creature;
  std::vector<BodyPair> watched;
  std::vector<Point> rays;
  std::vector<int> kept_on_terrain;
  std::vector<Extent> extents;
  Model model = {};
};

physics::Labels labels_of(Creature const& creature);

// Whether the creature has only hinges, meets only the terrain, is the same in every episode, and
// has only absolute readings and single end conditions. Legged creatures mostly are, and kernels
// have a variant for them that leaves all else out.
bool is_plain(Creature const& creature);

// Returns what a film needs of one episode's parts and ground.
physics::Scenery scenery_of(Model const& model, Parts const& parts, Terrain const& terrain);

// Returns a reward under that of any episode that does not break.
double worst_reward(Model const& model);

// Declares the settings' keys, for read_world() and for io::Deck::check().
void declare(io::Deck& deck, WorldSettings& settings);

// Returns an SVG picture of the creature at its start, with its joints and rays, and of a terrain.
std::string drawing(Creature const& creature, RandomId const& id);

constexpr double furthest = 1e4;  // m. Beyond it, single precision is coarser than Box2D's skin.

// These are the stages of read_creature(). The first lets the deck inherit from task.creature.
void inherit_creature(io::Deck& deck);
void read_terrain(io::Deck& deck, Creature& creature);
void read_parts(io::Deck& deck, Creature& creature);
void read_rules(io::Deck& deck, Creature& creature);

// Returns the height of the ground without its bumps and obstacles.
float smooth_height_at(Creature const& creature, float x);

}  // namespace yoke::model
