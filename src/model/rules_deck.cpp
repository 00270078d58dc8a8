// Reads sensors, reward terms and end conditions.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "deck_limits.hpp"
#include "io/text.hpp"

namespace yoke::model {
namespace {

using Kind = Quantity::Kind;

constexpr std::size_t most_sensors = 256;
constexpr int most_observations = 512;
constexpr std::size_t most_terms = 64;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr io::Limits<double> moderate = {-1e9, 1e9};

constexpr std::array<char const*, 18> quantity_names = {
    "x",        "y",       "angle",   "vx",           "vy",       "spin",
    "height",   "contact", "touched", "last_contact", "distance", "rays",
    "position", "speed",   "time",    "clock",        "one",      "effort"};

// `special` is the one of rays and effort that the key may take, if any.
Quantity read_name(io::Deck& deck, std::string const& key, Creature const& creature,
                   std::optional<Kind> special) {
  std::string const word =
      deck.name(key,
                "BODY.x, y, angle, vx, vy, spin, height, contact, touched, last_contact or "
                "distance; JOINT.position or speed; time; clock; one; a sensor's BODY.rays; a "
                "reward's effort.");
  std::vector<std::string> known;
  for (int number = 0; number < static_cast<int>(quantity_names.size()); ++number) {
    auto const kind = static_cast<Kind>(number);
    if ((kind == Kind::rays || kind == Kind::effort) && kind != special) continue;
    auto const owners = kind <= Kind::rays    ? creature.names.bodies
                        : kind <= Kind::speed ? creature.names.joints
                                              : std::vector<std::string>(1);
    for (int owner = 0; owner < static_cast<int>(owners.size()); ++owner) {
      known.push_back(owners[owner] + (kind <= Kind::speed ? "." : "") + quantity_names.at(number));
      if (known.back() != word) continue;
      if (kind > Kind::rays && kind <= Kind::speed &&
          creature.joints[owner].kind == Joint::Kind::weld)
        deck.refuse(key, "the reading of a joint that moves, and not a weld's");
      return {kind, owner};
    }
  }
  deck.refuse(
      key,
      fmt::format("a quantity of this creature, such as \"{}\" ('yoke init evolve' lists them)",
                  io::nearest(word, known).value_or("one")));
}

Quantity read_quantity(io::Deck& deck, std::string const& table, Creature const& creature,
                       std::optional<Kind> special) {
  Quantity quantity = read_name(deck, table + ".reads", creature, special);
  Kind const kind = quantity.kind;
  std::string const from = table + ".from";
  std::vector<std::string> options = creature.names.bodies;
  options.insert(options.begin(), "world");
  quantity.from =
      deck.choice(from, kind == Kind::distance ? std::nullopt : std::optional(0), options,
                  "A body's reading is relative to this one, or of contacts with it.") -
      1;
  if (kind == Kind::clock) {
    deck.bind(table + ".period", quantity.period, {1e-3, 1e6},
              "In seconds. It reads sin(2 pi time / period + phase).");
    deck.bind(table + ".phase", quantity.phase, {-7, 7}, "In radians.");
  }
  Body const* const owner = kind <= Kind::rays ? &creature.bodies[quantity.owner] : nullptr;
  if (quantity.is_contact() && owner->is_static && !owner->collides) {
    deck.refuse(table + ".reads",
                "a reading that can change, but that body touches nothing. Read its distance");
  }
  if (quantity.from == Joint::world) return quantity;
  if (kind == Kind::rays) deck.refuse(from, "\"world\" for rays. Name the body in `sees`");
  if (owner == nullptr)
    deck.refuse(from, "\"world\", since only a body's readings can be relative");
  if (quantity.from == quantity.owner) deck.refuse(from, "another body than the one that is read");
  if (quantity.is_contact() && !can_touch(creature, quantity.owner, quantity.from))
    deck.refuse(from, "a body that collides with the one that is read, and is not jointed to it");
  if (kind == Kind::x || kind == Kind::y || kind == Kind::vx || kind == Kind::vy)
    deck.bind(table + ".turns", quantity.turns,
              "It is along the axes of `from`, and not the world's.");
  return quantity;
}

void read_sights(io::Deck& deck, std::string const& key, Creature const& creature, Sensor& sensor) {
  auto const& bodies = creature.names.bodies;
  int const owner = sensor.reads.owner;
  sensor.sees_terrain = false;
  for (std::string const& given :
       deck.words(key,
                  "Names of bodies; \"world\": the terrain and static bodies that collide; "
                  "\"all\": that, and every body that is not linked to this one.",
                  {"world"})) {
    std::string const name = io::lower_case(io::trim(given));
    auto const body =
        static_cast<int>(std::find(bodies.begin(), bodies.end(), name) - bodies.begin());
    if (body < static_cast<int>(bodies.size()) && body != owner) {
      sensor.sees |= only(body);
    } else if (name == "world" || name == "all") {
      sensor.sees_terrain = true;
      sensor.sees |= walls_of(creature) & ~only(owner);
      BodySet const everyone = ~BodySet{0} >> (64 - bodies.size());
      if (name == "all") sensor.sees |= everyone & ~group_of(creature, owner);
    } else {
      deck.refuse(key,
                  fmt::format(R"("world", "all" or other bodies than the rays' own, and not {})",
                              io::excerpt(given)));
    }
  }
  if (!sensor.sees_terrain && sensor.sees == 0) deck.refuse(key, "something to see");
}

Sensor read_sensor(io::Deck& deck, std::string const& name, Creature const& creature) {
  std::string const table = "sensor." + name;
  Sensor sensor;
  sensor.reads = read_quantity(deck, table, creature, Kind::rays);
  deck.bind(table + ".scale", sensor.scale, moderate, "It gives scale * reading / per + offset.");
  deck.bind(table + ".per", sensor.per, {1e-9, 1e9}, "Divides the reading.");
  deck.bind(table + ".offset", sensor.offset, moderate, "Is added last.");
  if (sensor.reads.kind != Kind::rays) return sensor;
  sensor.rays = deck.count(table + ".rays", 10, {1, 256},
                           "Each reads the distance to what it sees, over the range.");
  deck.bind(table + ".first_angle", sensor.first_angle, {-7, 7},
            "In radians, from straight down towards +x.");
  sensor.ray_spacing = deck.single(table + ".spacing", 0.15F, {0, 7}, "Radians between rays.");
  sensor.range = deck.single(table + ".range", 5, {0.01, 1000}, "In metres.");
  deck.bind(table + ".turns", sensor.turns, "The rays turn with their body.");
  read_sights(deck, table + ".sees", creature, sensor);
  return sensor;
}

RewardTerm read_reward(io::Deck& deck, std::string const& name, Creature const& creature) {
  std::string const table = "reward." + name;
  RewardTerm term;
  term.reads = read_quantity(deck, table, creature, Kind::effort);
  deck.bind(table + ".weight", term.weight, moderate,
            "The term is weight * form(reading - about).");
  deck.bind(table + ".about", term.about, moderate, "The reading at which the term is 0.");
  deck.bind_choice(table + ".form", term.form, {"plain", "abs", "square"}, "Of the difference.");
  deck.bind(table + ".change", term.change, "A step earns the term's change, and not the term.");
  deck.bind(table + ".training_factor", term.training_factor, {0, million},
            "Multiplies the weight in training, and not in validation or tests.");
  return term;
}

// Its `clauses` count all the tables, until split_off_clauses().
EndCondition read_end(io::Deck& deck, std::string const& name, Creature const& creature) {
  std::string const table = "end." + name;
  EndCondition end;
  end.reads = read_quantity(deck, table, creature, std::nullopt);
  deck.bind(table + ".below", end.below, {-infinity, 1e9},
            "A reading below this ends the episode.");
  deck.bind(table + ".above", end.above, {-1e9, infinity}, "A reading above this ends it.");
  if (!deck.has(table + ".below") && !deck.has(table + ".above"))
    deck.refuse_table(table, "must have the key below or above");
  if (end.below > end.above)
    deck.refuse(table + ".below", "under `above`, or every episode ends at once");
  auto const& names = creature.names.ends;
  for (std::string const& given : deck.words(
           table + ".also", "Other conditions that must be met too. They end nothing alone.")) {
    auto const other = std::find(names.begin(), names.end(), io::lower_case(io::trim(given)));
    if (other == names.end() || *other == name) {
      deck.refuse(table + ".also",
                  fmt::format("names of other tables [end.NAME], and not {}", io::excerpt(given)));
    }
    end.clauses |= std::uint64_t{1} << (other - names.begin());
  }
  deck.bind(table + ".steps", end.steps, {1, million}, "It must hold for so many in a row.");
  end.is_goal = deck.choice(table + ".as", 0, {"fall", "goal"},
                            "A fall costs task.fall_penalty, in place of the step's reward.") == 1;
  if (end.is_goal) deck.bind(table + ".bonus", end.bonus, moderate, "The reward for reaching it.");
  return end;
}

// Takes the conditions that others name in `also` out of the ends.
void split_off_clauses(io::Deck& deck, Creature& creature) {
  std::vector<std::string> const names = std::exchange(creature.names.ends, {});
  std::vector<EndCondition> const all = std::exchange(creature.ends, {});
  std::uint64_t named = 0;
  for (EndCondition const& end : all) named |= end.clauses;
  std::vector<std::uint64_t> bits(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    if ((named >> i & 1U) == 0) continue;
    EndCondition const& clause = all[i];
    if (clause.clauses != 0 || clause.steps != 1 || clause.is_goal) {
      deck.refuse_table("end." + names[i],
                        "is named in an `also`, and so must leave `also`, `steps` and `as` to the "
                        "condition that names it");
    }
    bits[i] = std::uint64_t{1} << creature.clauses.size();
    creature.clauses.push_back(clause);
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (bits[i] != 0) continue;
    creature.names.ends.push_back(names[i]);
    EndCondition& end = creature.ends.emplace_back(all[i]);
    end.clauses = 0;
    for (std::size_t other = 0; other < all.size(); ++other)
      end.clauses |= (all[i].clauses >> other & 1U) == 0 ? 0 : bits[other];
  }
}

}  // namespace

void read_rules(io::Deck& deck, Creature& creature) {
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
  split_off_clauses(deck, creature);
}

}  // namespace yoke::model
