#pragma once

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
  float push = 0;         // N. A random force along x, up to this, acts in the opening step.
  bool collides = false;  // With the other bodies. All collide with the ground.
  // Genes stretch the body by a factor in each interval, unless that is 0. A circle has only one.
  Interval grow_x, grow_y;
};

struct Joint {
  enum class Kind { revolute, prismatic, wheel };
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
  float frequency = 0, damping = 0;  // Of a wheel's spring: Hz, and a share of the critical.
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
    rays,
    position,
    speed,
    time,
    one,
    effort
  };

  Kind kind = Kind::one;
  int owner = 0;
};

struct Sensor {
  Quantity reads;
  float scale = 1, per = 1, offset = 0;    // It gives scale * reading / per + offset.
  int rays = 1;                            // The observations that it gives.
  float first_angle = 0, ray_spacing = 0;  // rad, from straight down towards +x
  float range = 0;
  bool turns = false;  // Whether the rays turn with the body.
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
  std::vector<Body> bodies;  // The first is the one whose progress counts.
  std::vector<Joint> joints;
  std::vector<Sensor> sensors;
  std::vector<RewardTerm> rewards;
  std::vector<EndCondition> ends;
  struct {
    std::vector<std::string> bodies, joints, sensors, rewards, ends;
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
