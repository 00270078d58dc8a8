#include <fmt/format.h>

#include <algorithm>

#include "deck_limits.hpp"

namespace yoke::model {
namespace {

// Reads a number, or [low, high].
Interval read_interval(io::Deck& deck, std::string const& key, double preset,
                       io::Limits<double> limits, std::string const& help) {
  auto const ends = deck.reals(key, preset, limits, help + " Each episode draws from [low, high].");
  if (ends.size() > 2 || ends.front() > ends.back()) deck.refuse(key, "a number, or [low, high]");
  return {static_cast<float>(ends.front()), static_cast<float>(ends.back())};
}

void require_ground(io::Deck& deck, Creature const& creature) {
  for (int const number : bodies_kept_on_terrain(creature)) {
    Interval shift;
    for (Scatter const& scatter : creature.scatters) {
      if (holds(scatter.group, number)) shift = scatter.x;
    }
    for (float const by : {shift.low, shift.high}) {
      float const x = creature.bodies[number].pose.position.x + by;
      if (creature.terrain.spans(x)) continue;
      deck.refuse_table(
          "body." + creature.names.bodies[number],
          fmt::format("{} at x = {}, where there is no ground. Move it, or change terrain.start "
                      "or terrain.points",
                      by == 0 ? "starts" : "may be scattered to start", x));
    }
  }
  for (std::size_t i = 0; !creature.relief.empty() && i < creature.bodies.size(); ++i) {
    auto const [x, y] = creature.bodies[i].pose.position;
    float const ground = smooth_height_at(creature, x);
    if (creature.bodies[i].is_static || !creature.terrain.spans(x) || y >= ground) continue;
    deck.refuse_table(
        "body." + creature.names.bodies[i],
        fmt::format("starts at y = {:g}, under the ground at {:g}. Raise it, or lower "
                    "terrain.level",
                    y, ground));
  }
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
  read_terrain(deck, creature);
  read_parts(deck, creature);
  read_rules(deck, creature);

  char const* const lack = labels_of(creature).actions.empty()
                               ? "a joint whose strength is over 0, or a thruster"
                           : creature.sensors.empty() ? "a table [sensor.NAME]"
                           : creature.rewards.empty() ? "a table [reward.NAME]"
                                                      : nullptr;
  if (lack != nullptr)
    deck.refuse_table("body." + creature.names.bodies[0],
                      fmt::format("starts a creature that lacks {}", lack));
  require_ground(deck, creature);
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
