#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "yoke/io/deck.hpp"
#include "yoke/physics/task.hpp"

// A creature, its ground and its task, for any physics engine. Units are SI. Each part is plain
// data, so an array of them can be copied to a device.
namespace yoke::model {

using physics::Point;
using physics::Pose;

struct Interval {
  float low = 0, high = 0;
};

// A bit for each body.
using BodySet = std::uint64_t;

struct Body {
  static constexpr int max_corners = 8;

  Point corners[max_corners] = {};  // Of a convex polygon, in the body's frame.
  int corner_count = 0;             // A circle has none.
  bool is_box = false;
  float radius = 0;
  Pose pose = {};
  float density = 1;  // kg/m^2
  float friction = 0.2F;
  float restitution = 0;
  float push = 0;  // N. A random force along x, up to this, acts in the opening step.
  // All moving bodies collide with the ground, and two of them collide if either has this. A static
  // body that has it stops them all, and one that lacks it touches nothing.
  bool collides = false;
  // Genes stretch the body by a factor in each interval, unless that is 0. A circle has only one.
  Interval grow_x, grow_y;
  Point growth = {1, 1};  // The factors by which they have stretched it.
  bool is_static = false;
  float linear_damping = 0, angular_damping = 0;  // 1/s
};

// At least one of its two bodies moves. A weld holds them as they start, wherever its anchors are.
struct Joint {
  enum class Kind { revolute, prismatic, wheel, weld, spring };
  enum class Control { torque, speed };
  static constexpr int world = -1;

  [[nodiscard]] YOKE_INLINE bool has_motor() const { return strength > 0; }

  Kind kind = Kind::revolute;
  int parent = world;
  int child = 0;
  Point parent_anchor = {}, child_anchor = {};  // Each in its body's frame.
  Point axis = {1, 0};                          // A unit vector in the parent's frame.
  bool limited = false;
  Interval limits;     // rad or m, from the starting pose.
  float strength = 0;  // N m or N
  float speed = 0;     // rad/s or m/s
  Control control = Control::torque;
  float frequency = 0, damping = 0;  // Of a spring, or a wheel's: Hz, and a share of the critical.
  float length = 0;                  // m, of a spring at rest. 0: as it starts.
};

struct Thruster {
  int body = 0;
  Point anchor = {};         // In the body's frame.
  Point direction = {0, 1};  // Of its push: a unit vector in that frame.
  float strength = 0;        // N
  bool reverses = false;     // Otherwise a negative action does nothing.
};

// Each episode shifts and turns some bodies as one, by amounts that it draws from these intervals.
struct Scatter {
  int body = 0;  // They turn about its origin, or about its hinge with the world.
  BodySet group = 0;
  Interval x, y, angle;
  bool follows_ground = false;  // They then keep the height that they have over `ground`.
  float ground = 0;
};

// A number that can be read off the world. The kinds up to `rays` are a body's, and the next two a
// joint's.
struct Quantity {
  enum class Kind {
    x,
    y,
    angle,
    vx,
    vy,
    spin,
    height,
    contact,
    touched,
    last_contact,
    distance,
    rays,
    position,
    speed,
    time,
    clock,
    one,
    effort
  };

  [[nodiscard]] YOKE_INLINE bool is_contact() const {
    return kind >= Kind::contact && kind <= Kind::last_contact;
  }

  Kind kind = Kind::one;
  int owner = 0;
  int from = Joint::world;      // A body's reading is relative to this one, or of contacts with it.
  bool turns = false;           // Whether x and y are along the axes of `from`.
  float period = 1, phase = 0;  // Of a clock: s, rad.
};

struct Sensor {
  Quantity reads;
  float scale = 1, per = 1, offset = 0;    // It gives scale * reading / per + offset.
  int rays = 1;                            // The observations that it gives.
  float first_angle = 0, ray_spacing = 0;  // rad, from straight down towards +x
  float range = 0;
  bool turns = false;  // Whether the rays turn with the body.
  bool sees_terrain = true;
  BodySet sees = 0;
};

struct RewardTerm {
  enum class Form { plain, abs, square };

  Quantity reads;
  double weight = 1;
  double about = 0;
  Form form = Form::plain;
  bool change = false;         // A step earns the change in the term, and not the term.
  double training_factor = 1;  // On its weight, in training alone.
};

struct EndCondition {
  Quantity reads;
  float below = -INFINITY, above = INFINITY;  // A reading outside these ends the episode.
  bool is_goal = false;
  double bonus = 0;
  std::uint64_t clauses = 0;  // A bit for each of the creature's clauses that must be met too.
  int steps = 1;              // All that must hold for so many in a row.
};

struct TerrainSettings {
  [[nodiscard]] YOKE_INLINE bool spans(float x) const {
    return x >= start && x <= start + static_cast<float>(points - 1) * spacing;
  }

  bool rough = false, stumps = false, steps = false, pits = false;
  int points = 200;
  int level_points = 20;
  float spacing = 14.0F / 30;
  float start = -5;  // The x of the first point.
  float level = 0;
  float friction = 2.5F;
  double roughness = 1;
  float obstacle_size = 1;
};

// The numbers that belong to no one part.
struct Globals {
  TerrainSettings terrain;
  float gravity = 10;
  float step_seconds = 1.0F / 50;
  double fall_penalty = 100;
  Interval mass_factor = {1, 1}, friction_factor = {1, 1};  // Each episode draws one of each.
};

struct Creature : Globals {
  std::vector<Body> bodies;  // The first that moves is the one whose progress counts.
  std::vector<Joint> joints;
  std::vector<Thruster> thrusters;  // Their actions follow those of the joints' motors.
  std::vector<Scatter> scatters;    // No body is in two of their groups.
  std::vector<Sensor> sensors;
  std::vector<RewardTerm> rewards;
  std::vector<EndCondition> ends;
  std::vector<EndCondition> clauses;  // Only their readings and bounds count.
  std::vector<float> relief;          // Empty, or a height to add to each point of the terrain.
  struct {
    std::vector<std::string> bodies, joints, thrusters, sensors, rewards, ends;
  } names;
};

// How episodes are played. The defaults are Gymnasium's BipedalWalker-v3, in training too.
struct WorldSettings {
  int steps = 1600;
  int velocity_iterations = 180;
  int position_iterations = 60;
  bool continuous = true;  // Collision between steps.
  bool lockstep = true;    // The batched engine uses a core's vector lanes. Changes no result.

  float training_fall_penalty = 100;
  int stall_steps = 0;  // A training episode ends after this many without progress; 0: never.
  float stall_distance = 0.5F;  // m, what counts as progress.
};

// What may come between any task and its controller. Each episode draws from each interval.
struct Randomization {
  Interval noise;  // The standard deviation that is added to every observation.
  Interval delay;  // Whole steps by which actions are late. Until the first arrives, they are 0.
};

// Reads task.creature, whose file the deck inherits, and then the creature's tables. An empty deck
// gives the walker. Throws InputError at anything that an engine could not take.
Creature read_creature(io::Deck& deck);

// Reads the settings, with defaults that suit the creature. Call it after read_creature(), because
// the creature's file may set them too.
WorldSettings read_world(io::Deck& deck, Creature const& creature);

// Reads vary.noise and vary.delay.
Randomization read_randomization(io::Deck& deck);

}  // namespace yoke::model
