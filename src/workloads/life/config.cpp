#include "config.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "start.hpp"
#include "transfer/device.hpp"

namespace yoke::life {
namespace {

constexpr io::Limits<double> share = {0, 1};
constexpr io::Limits<double> radii = {0.25, 8};
constexpr io::Limits<std::int64_t> costs = {0, 1'000'000};

void read_world(io::Deck& deck, Model& model) {
  deck.bind("life.particles", model.particles, {0, Model::max_particles}, "Food and obstacles.");
  deck.bind("life.creatures", model.creatures, {0, Model::max_pool}, "At the start.");
  deck.bind("life.pool", model.pool, {0, Model::max_pool},
            "The most creatures at a time; 0: three for each at the start.");
  model.periodic = deck.choice("life.boundary", model.periodic ? 0 : 1, {"periodic", "walled"},
                               "The world's edge.") == 0;
  deck.bind("life.size", model.size, {0, Model::max_size},
            "The side of the square world; 0: by density.");
  deck.bind("life.density", model.density, {1e-4, Model::max_cover},
            "The share of the ground that the particles and a full pool cover.");
  deck.bind("life.obstacle_share", model.obstacles, share,
            "The share of the particles that are obstacles.");
}

void read_bodies(io::Deck& deck, Model& model) {
  deck.bind("life.food_radius", model.food_radius, radii,
            "The largest. Every kind's radii are from half of its largest.");
  deck.bind("life.obstacle_radius", model.obstacle_radius, radii, "The largest.");
  deck.bind("life.creature_radius", model.creature_radius, radii, "The largest.");
  deck.bind("life.drift", model.drift, share,
            "A particle's speed at the start, and that below which it feels no drag.");
  deck.bind("life.drag", model.drag, share,
            "The share of its momentum that a faster particle loses in a step.");
  deck.bind("life.restitution", model.restitution, share,
            "The share of the closing speed that a collision gives back.");
}

void read_lives(io::Deck& deck, Model& model) {
  deck.bind("life.ripe", model.ripe, share, "The share of the food ripe at the start.");
  deck.bind("life.regrow", model.regrow, {0, Model::max_steps},
            "Steps between a food's seasons; 0: so as to feed about life.creatures.");
  deck.bind("life.sight", model.sight, {1, 100}, "How far a creature sees.");
  deck.bind("life.speed", model.speed, {0.001, 1}, "A creature's top speed, in units a step.");
  deck.bind("life.food_energy", model.food_energy, {1, 10'000'000}, "Of one meal.");
  deck.bind("life.birth_energy", model.birth_energy, {2, 1'000'000'000},
            "With this much, a creature gives half to a child.");
  deck.bind("life.body_cost", model.body_cost, costs,
            "Energy a step at the largest radius, and less in proportion.");
  deck.bind("life.motion_cost", model.motion_cost, costs,
            "Energy a step at top speed, and less by the square.");
  deck.bind("life.brain_cost", model.brain_cost, costs,
            "Energy a step for every neurons * fan_in links.");
  deck.bind("life.lifespan", model.lifespan, {1, Model::max_steps}, "The age of death, in steps.");
}

void read_brains(io::Deck& deck, Model& model) {
  deck.bind("life.neurons", model.neurons, {Model::least_neurons, Model::max_neurons},
            "In a founder's brain.");
  deck.bind("life.most_neurons", model.most_neurons, {0, Model::max_neurons},
            "To which a brain may grow; 0: a quarter more.");
  deck.bind("life.fan_in", model.fan_in, {1, 32}, "The most links to a neuron.");
  deck.bind("life.first_weights", model.first_weights, {0, 4},
            "The standard deviation of a founder's weights. Near 1, some forage well by luck.");
  deck.bind("life.mutation", model.mutation, share,
            "The chance that a child's link changes. Its radius and size have ten "
            "times that. 0: clones.");
  deck.bind("life.mutation_size", model.mutation_size, {0, 8},
            "The standard deviation of a weight's change.");
  deck.bind("life.rewiring", model.rewiring, share,
            "The share of the changes that cut a link or draw it anew.");
}

void read_islands(io::Deck& deck, Config& config) {
  deck.bind("life.islands", config.islands, {1, 100'000},
            "Such worlds, in a ring. MPI ranks share them out.");
  deck.bind("life.migration_every", config.migration_every, {1, Model::max_steps},
            "Steps between the times at which an island sends brains to the next.");
  deck.bind("life.migrants", config.migrants, {0, 1000},
            "The brains that it sends, of those that have eaten most.");
}

void check_sizes(io::Deck& deck, Model const& model) {
  deck.require(model.pool >= model.creatures, "life.pool",
               fmt::format("0, or at least life.creatures ({})", model.creatures));
  deck.require(model.most_neurons >= model.neurons, "life.most_neurons",
               fmt::format("0, or at least life.neurons ({})", model.neurons));
  deck.require(
      model.least_size() <= Model::max_size, "life.particles",
      fmt::format("fewer, or smaller: the largest world, of side {}, is too small for them",
                  Model::max_size));
  deck.require(model.size <= Model::max_size, "life.density",
               fmt::format("higher: the world's side would be {}, and {} is the most", model.size,
                           Model::max_size));
  deck.require(model.size >= model.least_size(), "life.size",
               fmt::format("0, or at least {}: a world of less is too small for {} particles "
                           "(life.particles) and a pool of {} creatures",
                           model.least_size(), model.particles, model.pool));
}

// Makes the resolved deck show the derived value of each automatic (0) key.
void show_derived(io::Deck& deck, Model const& model) {
  auto const show = [&](char const* key, auto Model::*setting) {
    deck.restate(key, fmt::format("{}", model.*setting));
    // A resume should not report a stored value that follows from the other keys anyway.
    Model unset = model;
    unset.*setting = 0;
    if (unset.resolved().*setting == model.*setting) deck.drop_stored(key);
  };
  show("life.pool", &Model::pool);
  show("life.size", &Model::size);
  show("life.regrow", &Model::regrow);
  show("life.most_neurons", &Model::most_neurons);
}

// Brains take their sizes from the earlier run, unless the deck has others that hold them.
void take_founders(io::Deck& deck, EarlierRun const& earlier, Config& config) {
  Model& model = config.model;
  Model const& old = earlier.model;
  auto const is_set = [&](char const* key) { return deck.has(key) || deck.stored() != nullptr; };
  if (!is_set("life.fan_in")) model.fan_in = old.fan_in;
  if (deck.is_default("life.most_neurons")) {
    model.most_neurons =
        std::max(old.most_neurons, is_set("life.neurons") ? model.most_neurons : 0);
  }
  if (!is_set("life.neurons")) model.neurons = std::min(old.neurons, model.most_neurons);
  deck.restate("life.fan_in", fmt::to_string(model.fan_in));
  deck.restate("life.neurons", fmt::to_string(model.neurons));
  if (model.fan_in < old.fan_in)
    deck.refuse("life.fan_in", fmt::format("at least {}, as in life.start", old.fan_in));
  std::int64_t const count = std::int64_t{config.islands} * model.creatures;
  double const links = static_cast<double>(count) * model.fan_in + 2.0 * old.pool * link_room(old);
  if (sizeof(neural::Link) * links * old.most_neurons > transfer::free_host_bytes())
    deck.refuse("life.creatures", "fewer, for the genomes of life.start to fit in memory");
  config.founders =
      std::make_shared<std::vector<Heritage> const>(earlier.sample(count, model.fan_in));
  std::size_t neurons = 0;
  for (Heritage const& founder : *config.founders)
    neurons = std::max(neurons, founder.genome.size() / model.fan_in);
  if (static_cast<int>(neurons) > model.most_neurons) {
    deck.refuse("life.most_neurons",
                fmt::format("0, or at least {}, which a brain of life.start has", neurons));
  }
  deck.mark_unused("life.first_weights", "the founders come from life.start");
}

}  // namespace

void declare(io::Deck& deck, Model& model) {
  read_world(deck, model);
  read_bodies(deck, model);
  read_lives(deck, model);
  read_brains(deck, model);
  model = model.resolved();
  check_sizes(deck, model);
}

Config read_config(io::Deck& deck, std::uint64_t seed) {
  Config config;
  Model& model = config.model;
  model.seed = seed;
  deck.bind("life.steps", config.steps, {1, Model::max_steps},
            "The run's length. It may only grow.", io::OnResume::free);
  declare(deck, model);
  read_islands(deck, config);
  deck.bind("life.history_every", config.history_every, {1, Model::max_steps},
            "Steps between rows of the history.");
  deck.bind("life.frames", config.frames, {0, 1000},
            "In the report's clip of the start, and in that of the end.", io::OnResume::free);
  deck.bind("life.arena_steps", config.arena_steps, {0, 1'000'000},
            "The length of the final test of first against late brains; 0: no test.");
  auto const start = deck.paths(
      "life.start", 1, "An earlier run's folder, whose creatures give the founders their genomes.",
      io::OnResume::unread);
  deck.refuse_unknown_keys();
  if (!start.empty()) take_founders(deck, EarlierRun(start[0]), config);
  show_derived(deck, model);
  return config;
}

}  // namespace yoke::life
