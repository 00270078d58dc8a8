// Reads bodies, joints and thrusters.

#include <fmt/format.h>

#include <algorithm>

#include "deck_limits.hpp"
#include "randomization.hpp"

namespace yoke::model {
namespace {

constexpr std::size_t most_bodies = 64;
constexpr std::size_t most_joints = 64;
constexpr std::size_t most_thrusters = 64;
constexpr io::Limits<double> on_a_body = {-100, 100};
constexpr io::Limits<double> masses = {1e-6, 1e6};

Point point_of(std::vector<double> const& pair) {
  return {static_cast<float>(pair[0]), static_cast<float>(pair[1])};
}

std::optional<Interval> read_bounds(io::Deck& deck, std::string const& key,
                                    io::Limits<double> limits, std::string const& help) {
  auto const ends = deck.tuple(key, 2, {}, limits, help);
  if (ends.empty()) return std::nullopt;
  if (ends[0] > ends[1]) deck.refuse(key, "[low, high], in that order");
  return Interval{static_cast<float>(ends[0]), static_cast<float>(ends[1])};
}

Point read_direction(io::Deck& deck, std::string const& key, Point preset,
                     std::string const& help) {
  Point const given = point_of(deck.tuple(key, 2, {preset.x, preset.y}, on_a_body, help));
  if (length(given) < 1e-6) deck.refuse(key, "a direction, and not zero");
  return {given.x / length(given), given.y / length(given)};
}

// The key that is there tells the shape.
void read_shape(io::Deck& deck, std::string const& table, Body& body) {
  std::string const box = table + ".box";
  std::string const radius = table + ".radius";
  std::string const polygon = table + ".polygon";
  deck.alternatives(box, radius);
  deck.alternatives(box, polygon);
  deck.alternatives(radius, polygon);
  if (int{deck.has(box)} + int{deck.has(radius)} + int{deck.has(polygon)} != 1)
    deck.refuse_table(table, "must have one of the keys box, radius and polygon");
  constexpr char const* grow_help = "Genes stretch it along its own {} by a factor in [low, high].";
  auto const grow_x = read_bounds(deck, table + ".grow_x", {0.1, 10}, fmt::format(grow_help, "x"));
  body.grow_x = grow_x.value_or(Interval());
  if (deck.has(radius)) {
    body.radius = deck.single(radius, 1, {0.005, 100}, "A circle's, in metres.");
    return;
  }
  auto const grow_y = read_bounds(deck, table + ".grow_y", {0.1, 10}, fmt::format(grow_help, "y"));
  body.grow_y = grow_y.value_or(Interval());
  std::vector<Point> outline;
  body.is_box = deck.has(box);
  if (body.is_box) {
    auto const [width, height] =
        point_of(deck.tuple(box, 2, {1, 1}, {0.005, 200},
                            "Width and height, in metres. Or give a radius or a polygon."));
    outline = {{-width / 2, -height / 2},
               {width / 2, -height / 2},
               {width / 2, height / 2},
               {-width / 2, height / 2}};
  } else {
    for (auto const& [x, y] : deck.pairs(polygon, on_a_body, "3 to 8 convex corners, in metres."))
      outline.push_back(point_of({x, y}));
  }
  auto const [narrowest, widest] = grow_x.value_or(Interval{1, 1});
  auto const [shortest, tallest] = grow_y.value_or(Interval{1, 1});
  for (Point const by : {Point{narrowest, shortest}, {narrowest, tallest}, {widest, shortest}}) {
    std::vector<Point> corners = outline;
    for (Point& corner : corners) corner = {by.x * corner.x, by.y * corner.y};
    if (auto const flaw = flaw_of(corners))
      deck.refuse(body.is_box ? box : polygon, "a sound shape, but it " + *flaw);
  }
  body.corner_count = static_cast<int>(outline.size());
  std::copy(outline.begin(), outline.end(), body.corners);
}

// Returns whether the deck gives the position.
bool read_body(io::Deck& deck, std::string const& table, Body& body) {
  read_shape(deck, table, body);
  auto const position = deck.tuple(table + ".position", 2, {}, anywhere,
                                   "At the start, in metres; []: where its first joint puts it.");
  if (!position.empty()) body.pose.position = point_of(position);
  deck.bind(table + ".angle", body.pose.angle, {-100, 100},
            "At the start, in radians, anticlockwise.");
  deck.alternatives(table + ".mass", table + ".density");
  if (deck.has(table + ".mass") && deck.has(table + ".density"))
    deck.refuse_table(table, "has both a mass and a density; keep one");
  body.density =
      deck.has(table + ".mass")
          ? static_cast<float>(deck.real(table + ".mass", 1, masses, "In kg, before any growth.") /
                               area_of(body))
          : deck.single(table + ".density", 1, masses, "In kg/m^2. Or give a mass.");
  deck.bind(table + ".friction", body.friction, {0, 100},
            "A contact has the geometric mean of its two sides'.");
  deck.bind(table + ".restitution", body.restitution, {0, 1}, "How much it bounces.");
  deck.bind(table + ".push", body.push, {0, 1e6},
            "The most newtons of a random push along x, in the opening step.");
  deck.bind(table + ".linear_damping", body.linear_damping, {0, 1e6},
            "The rate at which it loses speed, in 1/s.");
  deck.bind(table + ".angular_damping", body.angular_damping, {0, 1e6}, "Likewise, of its spin.");
  deck.bind(table + ".static", body.is_static, "It never moves: a wall, a ramp or a target.");
  body.collides = deck.flag(
      table + ".collides", body.is_static,
      body.is_static ? "Off, nothing touches it."
                     : "With all bodies that are not jointed to it, and not just the ground.");
  if (body.is_static) {
    if (body.grow_x.high > 0 || body.grow_y.high > 0)
      deck.refuse_table(table, "is static, and so no gene may stretch it");
    for (char const* const key :
         {".mass", ".density", ".push", ".linear_damping", ".angular_damping"})
      deck.mark_unused(table + key, "the body is static");
    body.push = 0;
  }
  return !position.empty();
}

// The group is still to be found.
std::optional<Scatter> read_scatter(io::Deck& deck, std::string const& table, int body) {
  auto const read = [&](char const* key, io::Limits<double> limits, char const* what) {
    return read_bounds(
        deck, table + key, limits,
        fmt::format("Each episode {} by a draw from [low, high], with all that is jointed to it.",
                    what));
  };
  auto const x = read(".scatter_x", anywhere, "shifts it over the ground");
  auto const y = read(".scatter_y", anywhere, "raises it");
  auto const angle = read(".scatter_angle", {-100, 100}, "turns it");
  if (!x && !y && !angle) return std::nullopt;
  return Scatter{
      body,         0, x.value_or(Interval()), y.value_or(Interval()), angle.value_or(Interval()),
      x.has_value()};
}

Joint read_joint(io::Deck& deck, std::string const& name, std::vector<std::string> bodies) {
  std::string const table = "joint." + name;
  Joint joint;
  deck.bind_choice(
      table + ".kind", joint.kind, {"revolute", "prismatic", "wheel", "weld", "spring"},
      "A hinge, a slide, a sprung wheel, a rigid bond, or a spring between two points.");
  joint.child = deck.choice(table + ".child", {}, bodies, "The body that it holds.");
  bodies.insert(bodies.begin(), "world");
  joint.parent = deck.choice(table + ".parent", {}, bodies, "What holds that body.") - 1;
  if (joint.parent == joint.child) deck.refuse(table + ".parent", "another body than the child");
  joint.parent_anchor = point_of(deck.tuple(table + ".parent_anchor", 2, {0, 0}, anywhere,
                                            "Where it is, in the parent's frame."));
  joint.child_anchor = point_of(deck.tuple(table + ".child_anchor", 2, {0, 0}, on_a_body,
                                           "Where it is, in the child's frame."));
  bool const wheel = joint.kind == Joint::Kind::wheel;
  bool const weld = joint.kind == Joint::Kind::weld;
  bool const spring = joint.kind == Joint::Kind::spring;
  if ((weld || spring) && deck.has(table + ".strength"))
    deck.refuse_table(table, fmt::format("is a {}, which has no motor and no strength",
                                         weld ? "weld" : "spring"));
  if (weld) return joint;
  if (wheel || joint.kind == Joint::Kind::prismatic) {
    joint.axis = read_direction(deck, table + ".axis", wheel ? Point{0, 1} : Point{1, 0},
                                "Along which it slides, in the parent's frame.");
  }
  if (spring)
    deck.bind(table + ".length", joint.length, {0, 1000}, "At rest, in metres; 0: as it starts.");
  if (wheel || spring) {
    joint.frequency = deck.single(table + ".frequency", 4, {0, 1000},
                                  "Of the spring with its two bodies' masses, in Hz.");
    joint.damping =
        deck.single(table + ".damping", 0.7F, {0, 100}, "Of the spring, over the critical.");
  }
  auto const limits =
      read_bounds(deck, table + ".limits", anywhere,
                  "[low, high] from the start: radians of a hinge, or metres of travel.");
  joint.limited = limits.has_value();
  joint.limits = limits.value_or(Interval());
  if (spring) return joint;
  deck.bind(table + ".strength", joint.strength, {0, 1e6},
            "The motor's most torque or force; 0: no motor. Each motor is an action.");
  joint.speed = deck.single(table + ".speed", 4, {0, 1000}, "The motor's, in rad/s or m/s.");
  deck.bind_choice(table + ".control", joint.control, {"torque", "speed"},
                   "The action's sign is the direction, and its size the share of this.");
  if (!joint.has_motor()) {
    for (char const* const key : {".speed", ".control"})
      deck.mark_unused(table + key, "the joint's strength is 0, and so it has no motor");
  }
  return joint;
}

Thruster read_thruster(io::Deck& deck, std::string const& name, Creature const& creature) {
  std::string const table = "thruster." + name;
  Thruster thruster;
  thruster.body =
      deck.choice(table + ".body", {}, creature.names.bodies, "The body that it pushes.");
  if (creature.bodies[thruster.body].is_static)
    deck.refuse(table + ".body", "a body that is not static");
  thruster.anchor = point_of(
      deck.tuple(table + ".anchor", 2, {0, 0}, on_a_body, "Where it pushes, in the body's frame."));
  thruster.direction = read_direction(deck, table + ".direction", thruster.direction,
                                      "Of its push, in the body's frame.");
  if (!deck.has(table + ".strength")) deck.refuse_table(table, "must have a strength, in newtons");
  thruster.strength =
      deck.single(table + ".strength", 1, {1e-6, 1e6}, "Its force at an action of 1, in newtons.");
  deck.bind(table + ".reverses", thruster.reverses,
            "A negative action pushes the other way. Otherwise it does nothing.");
  for (std::size_t i = 0; i < creature.joints.size(); ++i) {
    if (creature.names.joints[i] == name && creature.joints[i].has_motor())
      deck.refuse_table(table, "has the name of a motor, and each action needs its own");
  }
  return thruster;
}

void find_groups(io::Deck& deck, Creature& creature) {
  for (Scatter& scatter : creature.scatters) {
    scatter.group = group_of(creature, scatter.body);
    scatter.ground = smooth_height_at(creature, scatter_pivot(parts_of(creature), scatter.body).x);
    for (Scatter const* earlier = creature.scatters.data(); earlier != &scatter; ++earlier) {
      if (earlier->group != scatter.group) continue;
      deck.refuse_table("body." + creature.names.bodies[scatter.body],
                        fmt::format("is jointed to body.{}, which is scattered too. Give all the "
                                    "scatter keys to one of them",
                                    creature.names.bodies[earlier->body]));
    }
  }
}

// A joint between two things that never move has done its work once it has placed and grouped them.
void drop_fixed_joints(io::Deck& deck, Creature& creature) {
  for (int i = static_cast<int>(creature.joints.size()) - 1; i >= 0; --i) {
    Joint const& joint = creature.joints[i];
    if (!parts_of(creature).is_fixed(joint.parent) || !parts_of(creature).is_fixed(joint.child))
      continue;
    if (joint.has_motor()) {
      deck.refuse_table(
          "joint." + creature.names.joints[i],
          fmt::format("has a motor between {} and body.{}, which are both static",
                      joint.parent == Joint::world ? "the world"
                                                   : "body." + creature.names.bodies[joint.parent],
                      creature.names.bodies[joint.child]));
    }
    creature.joints.erase(creature.joints.begin() + i);
    creature.names.joints.erase(creature.names.joints.begin() + i);
  }
}

}  // namespace

void read_parts(io::Deck& deck, Creature& creature) {
  std::vector<bool> positioned;
  creature.names.bodies = deck.tables("body", most_bodies);
  for (std::string const& name : creature.names.bodies) {
    if (name == "world")
      deck.refuse_table("body.world", "has a name that joints use for the world");
    positioned.push_back(read_body(deck, "body." + name, creature.bodies.emplace_back()));
    int const number = static_cast<int>(positioned.size()) - 1;
    if (auto const scatter = read_scatter(deck, "body." + name, number))
      creature.scatters.push_back(*scatter);
  }
  if (creature.bodies.empty()) deck.refuse("task.creature", "a creature with a table [body.NAME]");
  creature.names.joints = deck.tables("joint", most_joints);
  for (std::string const& name : creature.names.joints)
    creature.joints.push_back(read_joint(deck, name, creature.names.bodies));

  for (int i = 0; i < static_cast<int>(creature.bodies.size()); ++i) {
    if (positioned[i]) continue;
    int const joint = parts_of(creature).first_joint_of(i);
    if (joint < 0) {
      deck.refuse_table("body." + creature.names.bodies[i],
                        "needs a position, or a joint whose parent is the world or a body above "
                        "it, and that is no spring");
    }
    creature.bodies[i].pose.position = parts_of(creature).snug_position(joint);
  }
  find_groups(deck, creature);
  drop_fixed_joints(deck, creature);
  for (std::string const& name : creature.names.thrusters = deck.tables("thruster", most_thrusters))
    creature.thrusters.push_back(read_thruster(deck, name, creature));
}

}  // namespace yoke::model
