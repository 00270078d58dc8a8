
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "io/text.hpp"
#include "model.hpp"
#include "randomization.hpp"

namespace yoke::model {
namespace {

using Kind = Quantity::Kind;

constexpr std::size_t most_sensors = 256;
constexpr int most_observations = 512;
constexpr std::size_t most_terms = 64;
constexpr int million = 1'000'000;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr io::Limits<double> moderate = {-1e9, 1e9};

constexpr std::array<char const*, 16> quantity_names = {
    "x",      "y",       "angle",   "vx",           "vy",   "spin",
    "height", "contact", "touched", "last_contact", "rays", "position",
    "speed",  "time",    "one",     "effort"};

// `special` is the one of rays and effort that the key may take, if any.
Quantity read_quantity(io::Deck& deck, std::string const& key, Creature const& creature,
                       std::optional<Kind> special) {
  std::string const word =
      deck.name(key,
                "BODY.x, y, angle, vx, vy, spin, height, contact, touched or last_contact; "
                "JOINT.position or speed; time; one; a sensor's BODY.rays; a reward's effort.");
  std::vector<std::string> known;
  for (int number = 0; number < static_cast<int>(quantity_names.size()); ++number) {
    auto const kind = static_cast<Kind>(number);
    if ((kind == Kind::rays || kind == Kind::effort) && kind != special) continue;
    auto const owners = kind <= Kind::rays    ? creature.names.bodies
                        : kind <= Kind::speed ? creature.names.joints
                                              : std::vector<std::string>(1);
    for (int owner = 0; owner < static_cast<int>(owners.size()); ++owner) {
      known.push_back(owners[owner] + (kind <= Kind::speed ? "." : "") + quantity_names.at(number));
      if (known.back() == word) return {kind, owner};
    }
  }
  deck.refuse(
      key,
      fmt::format("a quantity of this creature, such as \"{}\" ('yoke init evolve' lists them)",
                  io::nearest(word, known).value_or("one")));
}

Sensor read_sensor(io::Deck& deck, std::string const& name, Creature const& creature) {
  std::string const table = "sensor." + name;
  Sensor sensor;
  sensor.reads = read_quantity(deck, table + ".reads", creature, Kind::rays);
  deck.bind(table + ".scale", sensor.scale, moderate, "It gives scale * reading / per + offset.");
  deck.bind(table + ".per", sensor.per, {1e-9, 1e9}, "Divides the reading.");
  deck.bind(table + ".offset", sensor.offset, moderate, "Is added last.");
  if (sensor.reads.kind != Kind::rays) return sensor;
  sensor.rays = deck.count(table + ".rays", 10, {1, 256},
                           "Each reads the distance to the terrain, over the range.");
  deck.bind(table + ".first_angle", sensor.first_angle, {-7, 7},
            "In radians, from straight down towards +x.");
  sensor.ray_spacing = deck.single(table + ".spacing", 0.15F, {0, 7}, "Radians between rays.");
  sensor.range = deck.single(table + ".range", 5, {0.01, 1000}, "In metres.");
  deck.bind(table + ".turns", sensor.turns, "The rays turn with their body.");
  return sensor;
}

RewardTerm read_reward(io::Deck& deck, std::string const& name, Creature const& creature) {
  std::string const table = "reward." + name;
  RewardTerm term;
  term.reads = read_quantity(deck, table + ".reads", creature, Kind::effort);
  deck.bind(table + ".weight", term.weight, moderate,
            "The term is weight * form(reading - about).");
  deck.bind(table + ".about", term.about, moderate, "The reading at which the term is 0.");
  deck.bind_choice(table + ".form", term.form, {"plain", "abs", "square"}, "Of the difference.");
  deck.bind(table + ".change", term.change, "A step earns the term's change, and not the term.");
  deck.bind(table + ".training_factor", term.training_factor, {0, million},
            "Multiplies the weight in training, and not in validation or tests.");
  return term;
}

EndCondition read_end(io::Deck& deck, std::string const& name, Creature const& creature) {
  std::string const table = "end." + name;
  EndCondition end;
  end.reads = read_quantity(deck, table + ".reads", creature, std::nullopt);
  deck.bind(table + ".below", end.below, {-infinity, 1e9},
            "A reading below this ends the episode.");
  deck.bind(table + ".above", end.above, {-1e9, infinity}, "A reading above this ends it.");
  if (!deck.has(table + ".below") && !deck.has(table + ".above"))
    deck.refuse_table(table, "must have the key below or above");
  if (end.below > end.above)
    deck.refuse(table + ".below", "under `above`, or every episode ends at once");
  end.is_goal = deck.choice(table + ".as", 0, {"fall", "goal"},
                            "A fall costs task.fall_penalty, in place of the step's reward.") == 1;
  if (end.is_goal) deck.bind(table + ".bonus", end.bonus, moderate, "The reward for reaching it.");
  return end;
}

TerrainSettings read_terrain(io::Deck& deck) {
  TerrainSettings terrain;
  for (std::string const& given : deck.words(
           "terrain.kind", "\"flat\", or any of \"rough\", \"steps\", \"pits\" and \"stumps\".")) {
    std::string const kind = io::lower_case(io::trim(given));
    bool* const flag = kind == "rough"    ? &terrain.rough
                       : kind == "steps"  ? &terrain.steps
                       : kind == "pits"   ? &terrain.pits
                       : kind == "stumps" ? &terrain.stumps
                                          : nullptr;
    if (flag == nullptr && kind != "flat")
      deck.refuse("terrain.kind",
                  R"("flat", "rough", "steps", "pits" or "stumps", or a list of them)");
    if (flag != nullptr) *flag = true;
  }
  deck.bind("terrain.points", terrain.points, {2, 10'000}, "Of the ground, which ends after them.");
  deck.bind("terrain.level_points", terrain.level_points, {1, 10'000},
            "The first so many are level.");
  deck.bind("terrain.spacing", terrain.spacing, {0.05, 100}, "Metres between points.");
  deck.bind("terrain.start", terrain.start, {-furthest, furthest}, "The x of the first point.");
  deck.bind("terrain.level", terrain.level, {-furthest, furthest}, "The y of the first point.");
  deck.bind("terrain.friction", terrain.friction, {0, 100}, "Of ground and obstacles.");
  deck.bind("terrain.roughness", terrain.roughness, {0, 100},
            "Times the bumps of the walker's ground.");
  deck.bind("terrain.obstacle_size", terrain.obstacle_size, {0.1, 10},
            "The height of a step, in spacings. Stumps have 1 or 2 such, and pits 4.");
  if (terrain.start + terrain.spacing * static_cast<double>(terrain.points - 1) > furthest)
    deck.refuse("terrain.points", fmt::format("so few that the ground ends within {} m", furthest));
  if (!terrain.rough) deck.mark_unused("terrain.roughness", "terrain.kind is not \"rough\"");
  if (!terrain.steps && !terrain.pits && !terrain.stumps) {
    deck.mark_unused("terrain.obstacle_size", "terrain.kind has no steps, pits or stumps");
    if (!terrain.rough) deck.mark_unused("terrain.level_points", "the terrain is flat");
  }
  return terrain;
}

// Reads a number, or [low, high].
Interval read_interval(io::Deck& deck, std::string const& key, double preset,
                       io::Limits<double> limits, std::string const& help) {
  auto const ends = deck.reals(key, preset, limits, help + " Each episode draws from [low, high].");
  if (ends.size() > 2 || ends.front() > ends.back()) deck.refuse(key, "a number, or [low, high]");
  return {static_cast<float>(ends.front()), static_cast<float>(ends.back())};
}

}  // namespace

Randomization read_randomization(io::Deck& deck) {
  Interval const noise = read_interval(deck, "vary.noise", 0, {0, 1e6},
                                       "The standard deviation added to each observation.");
  Interval const delay =
      read_interval(deck, "vary.delay", 0, {0, 1000}, "Steps by which actions are late.");
  if (delay.low != std::floor(delay.low) || delay.high != std::floor(delay.high))
    deck.refuse("vary.delay", "in whole steps");
  return {noise, delay};
}

Creature read_creature(io::Deck& deck) {
  inherit_creature(deck);
  Creature creature;
  deck.bind("task.gravity", creature.gravity, {-1000, 1000}, "Downwards, in m/s^2.");
  deck.bind("task.step_seconds", creature.step_seconds, {1e-4, 1}, "The length of a step.");
  deck.bind("task.fall_penalty", creature.fall_penalty, {0, million},
            "The cost of a fall in validation and tests.");
  creature.mass_factor =
      read_interval(deck, "vary.mass", 1, {0.01, 100}, "A factor on all masses.");
  creature.friction_factor =
      read_interval(deck, "vary.friction", 1, {0, 100}, "A factor on all friction.");
  creature.terrain = read_terrain(deck);
  read_bodies_and_joints(deck, creature);
  int observations = 0;
  for (std::string const& name : deck.tables("sensor", most_sensors)) {
    Sensor const sensor = read_sensor(deck, name, creature);
    if (!deck.flag("sensor." + name + ".on", true, "Off, it is left out of the observations."))
      continue;
    creature.sensors.push_back(sensor);
    creature.names.sensors.push_back(name);
    observations += sensor.rays;
    if (observations > most_observations) {
      deck.refuse_table("sensor." + name,
                        fmt::format("is over the limit of {} observations", most_observations));
    }
  }
  for (std::string const& name : creature.names.rewards = deck.tables("reward", most_terms))
    creature.rewards.push_back(read_reward(deck, name, creature));
  for (std::string const& name : creature.names.ends = deck.tables("end", most_terms))
    creature.ends.push_back(read_end(deck, name, creature));

  char const* const lack = labels_of(creature).actions.empty() ? "a joint whose strength is over 0"
                           : creature.sensors.empty()          ? "a table [sensor.NAME]"
                           : creature.rewards.empty()          ? "a table [reward.NAME]"
                                                               : nullptr;
  if (lack != nullptr)
    deck.refuse_table("body." + creature.names.bodies[0],
                      fmt::format("starts a creature that lacks {}", lack));
  for (int const number : bodies_kept_on_terrain(creature)) {
    Body const& body = creature.bodies[number];
    if (creature.terrain.spans(body.pose.position.x)) continue;
    deck.refuse_table(
        "body." + creature.names.bodies[number],
        fmt::format("starts at x = {}, where there is no ground. Move it, or change terrain.start "
                    "or terrain.points",
                    body.pose.position.x));
  }
  return creature;
}

void declare(io::Deck& deck, WorldSettings& settings) {
  deck.bind("task.steps", settings.steps, {1, million}, "The longest episode.");
  deck.bind("task.velocity_iterations", settings.velocity_iterations, {1, 10'000},
            "Of Box2D's solver. Another count is another task.");
  deck.bind("task.position_iterations", settings.position_iterations, {1, 10'000},
            "Of Box2D's solver.");
  deck.bind("task.continuous", settings.continuous, "Find collisions between steps.");
  deck.bind("task.lockstep", settings.lockstep,
            "The batched engine uses the vector lanes of a core. Changes no result.",
            io::OnResume::free);
  deck.bind("task.training_fall_penalty", settings.training_fall_penalty, {0, million},
            "The cost of a fall in training; by default 0 in a race, and else task.fall_penalty.");
  deck.bind("task.stall_steps", settings.stall_steps, {0, million},
            "End a training episode after this many steps without progress; 0: "
            "never, the default unless the reward pays for progress.");
  deck.bind("task.stall_distance", settings.stall_distance, {0, 1000},
            "What counts as progress: metres along +x, of the first body.");
}

WorldSettings read_world(io::Deck& deck, Creature const& creature) {
  // In a race, these two keep standing still from being a trap. Elsewhere they would pay a creature
  // for ending its episode.
  WorldSettings task;
  task.training_fall_penalty = is_race(creature) ? 0 : static_cast<float>(creature.fall_penalty);
  task.stall_steps = is_race(creature) ? 100 : 0;
  declare(deck, task);
  if (task.stall_steps == 0) deck.mark_unused("task.stall_distance", "task.stall_steps is 0");
  if (std::all_of(creature.ends.begin(), creature.ends.end(),
                  [](EndCondition const& end) { return end.is_goal; })) {
    deck.mark_unused("task.training_fall_penalty", "no end condition is a fall");
    if (deck.was_set("task.fall_penalty") || creature.fall_penalty != 0)
      deck.mark_unused("task.fall_penalty", "no end condition is a fall");
  }
  return task;
}

}  // namespace yoke::model
