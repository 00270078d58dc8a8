#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "yoke/io/deck.hpp"
#include "yoke/physics/task.hpp"

// A Box2D creature, its ground and its task, as a deck describes them. Units are SI.
namespace yoke::physics {

struct Interval {
  float low, high;
};

struct Body {
  std::string name;
  std::vector<Point> corners;  // Convex. None for a circle.
  bool is_box = false;
  float radius = 0;
  Pose pose = {};
  float density = 1;  // kg/m^2
  float friction = 0.2F;
  float restitution = 0;
  float push = 0;         // N: the most of a random force along x, in the opening step.
  bool collides = false;  // With the other bodies.
  std::optional<Interval> grow_x, grow_y;  // Factors that genes set. A circle has only the first.
};

struct Joint {
  enum class Kind { revolute, prismatic, wheel };
  enum class Control { torque, speed };
  static constexpr int world = -1;

  [[nodiscard]] bool has_motor() const { return strength > 0; }

  std::string name;
  Kind kind = Kind::revolute;
  int parent = world;
  int child = 0;
  Point parent_anchor = {}, child_anchor = {};  // Each in its body's frame.
  Point axis = {1, 0};                          // A unit vector in the parent's frame.
  std::optional<Interval> limits;               // rad or m, from the starting pose.
  float strength = 0;                           // N m or N
  float speed = 0;                              // rad/s or m/s
  Control control = Control::torque;
  float frequency = 0, damping = 0;  // Of a wheel's spring: Hz, and a share of the critical.
};

// One number of the world. The kinds up to `rays` are a body's, and the next two a joint's.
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
  std::string name;
  Quantity reads;
  float scale = 1, per = 1, offset = 0;  // It gives scale * reading / per + offset.
  int rays = 1;
  float first_angle = 0, ray_spacing = 0;  // rad, from straight down towards +x
  float range = 0;
  bool turns = false;  // With its body.
};

struct RewardTerm {
  enum class Form { plain, abs, square };

  std::string name;
  Quantity reads;
  double weight = 1;
  double about = 0;
  Form form = Form::plain;
  bool change = false;  // A step earns the change in the term, and not the term.
};

struct EndCondition {
  std::string name;
  Quantity reads;
  float below, above;
  bool is_goal = false;
  double bonus = 0;
};

struct TerrainSettings {
  [[nodiscard]] bool spans(float x) const {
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

struct Creature {
  [[nodiscard]] int observations() const;
  [[nodiscard]] int motors() const;
  [[nodiscard]] int body_genes() const;

  std::vector<Body> bodies;  // The first is the one whose progress counts.
  std::vector<Joint> joints;
  std::vector<Sensor> sensors;
  std::vector<RewardTerm> rewards;
  std::vector<EndCondition> ends;
  TerrainSettings terrain;
  float gravity = 10;
  float step_seconds = 1.0F / 50;
  double fall_penalty = 100;
  Interval mass_factor = {1, 1}, friction_factor = {1, 1};  // Each episode draws one of each.
};

// The defaults are Gymnasium's BipedalWalker-v3, in training too.
struct WorldSettings {
  int steps = 1600;
  int velocity_iterations = 180;
  int position_iterations = 60;
  bool continuous = true;  // Collision between steps.
  bool lockstep = true;    // Solve several worlds in vector lanes. Changes no result.

  float training_fall_penalty = 100;
  int stall_steps = 0;  // A training episode ends after this many without progress; 0: never.
  float stall_distance = 0.5F;  // m, what counts as progress.
};

// Reads task.creature, whose file the deck inherits, and then the creature's tables. Throws
// InputError at anything that Box2D could not take.
Creature read_creature(io::Deck& deck);

// After read_creature(), since the creature's file may set these too.
WorldSettings read_world(io::Deck& deck, Creature const& creature);

// The creature must be one that read_creature() would accept.
std::unique_ptr<Task> make_task(Creature creature, WorldSettings const& settings);

// An SVG picture of the creature at its start, with its joints and rays, and of one terrain.
std::string drawing(Creature const& creature, RandomId const& id);

// Whether the file is such a picture, and has not been edited.
bool is_drawing(io::Path const& path);

// An upper estimate of the memory that a live episode holds.
constexpr double world_bytes = 200e3;

// The version of Box2D, and whether it is the adapted or a stock build.
std::string box2d_description();

}  // namespace yoke::physics
