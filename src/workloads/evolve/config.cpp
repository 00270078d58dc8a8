#include "config.hpp"

#include <fmt/core.h>

#include <limits>

#include "yoke/transfer/device.hpp"

namespace yoke::evolve {
namespace {

using io::OnResume;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int million = 1'000'000;

int count(io::Deck& deck, char const* key, int preset, io::Limits<std::int64_t> limits,
          char const* help, OnResume resume = OnResume::fixed) {
  return static_cast<int>(deck.integer(key, preset, limits, help, resume));
}

// The preset goes through its shortest digits, so that the deck shows 0.1 and not 0.100000001.
float single(io::Deck& deck, char const* key, float preset, io::Limits<double> limits,
             char const* help) {
  return static_cast<float>(deck.real(key, std::stod(fmt::format("{}", preset)), limits, help));
}

void read_evolve(io::Deck& deck, Config& config) {
  config.algorithm = static_cast<Algorithm>(deck.choice(
      "evolve.algorithm", 0, {"es", "ga"}, "An evolution strategy, or a genetic algorithm."));
  config.population =
      count(deck, "evolve.population", 64, {2, million}, "Individuals; an even number for es.");
  config.generations = count(deck, "evolve.generations", 200, {1, 1000 * million},
                             "The most generations to run.", OnResume::free);
  config.episodes = count(deck, "evolve.episodes", 1, {1, 1000},
                          "Training episodes for each individual; its fitness is their mean.");
  config.target =
      deck.real("evolve.target", infinity, {-infinity, infinity},
                "Stop once the champion's validation score reaches this.", OnResume::free);
  config.max_steps = deck.integer(
      "evolve.max_steps", 0, {0, std::numeric_limits<std::int64_t>::max()},
      "Stop after the generation that reaches this many physics steps; 0: never.", OnResume::free);
  config.validate_every = count(deck, "evolve.validate_every", 10, {1, million},
                                "Generations between validations of the search's best guess.");
  config.validation_episodes = count(deck, "evolve.validation_episodes", 32, {1, 100'000},
                                     "Episodes, always the same, that choose the champion.");
  config.test_episodes = count(deck, "evolve.test_episodes", 100, {2, 100'000},
                               "Other episodes, that score the champion at the end.");
  config.schedule.cohorts =
      count(deck, "evolve.cohorts", Schedule::automatic, {Schedule::automatic, 64},
            "Batches of networks, a stream each; 0: none (openmp); -1: choose. Changes no result.",
            OnResume::free);
  config.schedule.slots =
      count(deck, "evolve.slots", Schedule::automatic, {Schedule::automatic, Schedule::max_slots},
            "Episodes under way at once; -1: choose. Changes no result.", OnResume::free);
  neural::Route& route = config.schedule.route;
  route.transfer = static_cast<neural::Transfer>(deck.choice(
      "evolve.transfer", static_cast<int>(route.transfer),
      {neural::transfer_names.begin(), neural::transfer_names.end()},
      "The host memory through which a GPU is asked. Changes no result.", OnResume::free));
  route.launch = static_cast<neural::Launch>(
      deck.choice("evolve.launch", static_cast<int>(route.launch),
                  {neural::launch_names.begin(), neural::launch_names.end()},
                  "How a GPU's networks are started. Changes no result.", OnResume::free));
}

void read_controller(io::Deck& deck, Config& config) {
  config.cell = static_cast<neural::Cell>(
      deck.choice("controller.cell", 0, {neural::cell_names.begin(), neural::cell_names.end()},
                  "The kind of recurrent unit."));
  config.hidden = count(deck, "controller.hidden", 8, {0, neural::max_hidden},
                        "Recurrent units; 0 gives a linear controller.");
  config.fan_in = count(deck, "controller.fan_in", 6, {1, neural::max_fan_in},
                        "The most links into a sparse unit, from inputs and units.");
  config.normalise = deck.flag("controller.normalise", true,
                               "Scale observations by their running mean and variance.");
  config.variance_floor = deck.real("controller.variance_floor", 0.01, {1e-12, million},
                                    "The least variance by which an observation is scaled.");
  config.initial_scale = single(deck, "controller.initial_scale", 1, {0, 100},
                                "Of the first random weights into the recurrent units.");
}

search::EsSettings read_es(io::Deck& deck) {
  search::EsSettings es;
  es.sigma = single(deck, "es.sigma", es.sigma, {1e-6, 100}, "The size of a perturbation.");
  es.step = single(deck, "es.step", es.step, {0, 100},
                   "The size of an update, over the spread of the fitnesses that make it.");
  es.fraction =
      deck.real("es.fraction", es.fraction, {0, 1}, "The best share of pairs makes the update.");
  es.half_life = deck.real("es.half_life", es.half_life, {0, 1e9},
                           "Generations after which sigma and step have halved; 0: constant.");
  return es;
}

search::GaSettings read_ga(io::Deck& deck) {
  search::GaSettings ga;
  ga.elites = count(deck, "ga.elites", ga.elites, {1, million},
                    "The best individuals, kept unchanged and evaluated again.");
  ga.selection = static_cast<search::Selection>(
      deck.choice("ga.selection", static_cast<int>(ga.selection), {"tournament", "truncation"},
                  "How parents are chosen."));
  ga.tournament =
      count(deck, "ga.tournament", ga.tournament, {1, 1000}, "Entrants in a tournament.");
  ga.fraction =
      deck.real("ga.fraction", ga.fraction, {0, 1}, "The share that breeds under truncation.");
  ga.crossover = static_cast<search::Crossover>(
      deck.choice("ga.crossover", static_cast<int>(ga.crossover), {"uniform", "blend"},
                  "A child's gene is either parent's (uniform), or their mean (blend)."));
  ga.crossover_rate = single(deck, "ga.crossover_rate", ga.crossover_rate, {0, 1},
                             "The chance that a child has two parents.");
  ga.mutation_rate =
      single(deck, "ga.mutation_rate", ga.mutation_rate, {0, 1}, "The chance that a gene mutates.");
  ga.sigma = single(deck, "ga.sigma", ga.sigma, {0, 100}, "The size of a mutation.");
  ga.half_life = deck.real("ga.half_life", ga.half_life, {0, 1e9},
                           "Generations after which sigma has halved; 0: constant.");
  ga.rewire_rate = single(deck, "ga.rewire_rate", ga.rewire_rate, {0, 1},
                          "The chance that a sparse controller's link is drawn again.");
  ga.prune_share = single(deck, "ga.prune_share", ga.prune_share, {0, 1},
                          "The share of those draws that leave the link out.");
  return ga;
}

physics::WalkerSettings read_task(io::Deck& deck) {
  physics::WalkerSettings task;
  task.steps = count(deck, "task.steps", task.steps, {1, million},
                     "The longest episode, in steps of 20 ms.");
  task.velocity_iterations =
      count(deck, "task.velocity_iterations", task.velocity_iterations, {1, 10'000},
            "Of Box2D's solver. Another count is another task.");
  task.position_iterations = count(deck, "task.position_iterations", task.position_iterations,
                                   {1, 10'000}, "Of Box2D's solver.");
  task.continuous = deck.flag("task.continuous", task.continuous, "Find collisions between steps.");
  task.lockstep =
      deck.flag("task.lockstep", task.lockstep,
                "Solve several worlds at once in vector lanes. Changes no result.", OnResume::free);
  task.training_fall_penalty =
      single(deck, "task.training_fall_penalty", 0, {0, million},
             "The cost of a fall in training. In validation and tests it is 100.");
  task.stall_steps =
      count(deck, "task.stall_steps", 100, {0, million},
            "End a training episode after this many steps without progress; 0: never.");
  task.stall_distance =
      single(deck, "task.stall_distance", 0.5, {0, 1000}, "What counts as progress, in metres.");
  return task;
}

void check_together(io::Deck const& deck, Config const& config) {
  if (config.algorithm == Algorithm::es && config.population % 2 != 0) {
    deck.refuse("evolve.population", "even, because es tries its individuals in pairs");
  }
  if (config.algorithm == Algorithm::ga && config.ga.elites >= config.population) {
    deck.refuse("ga.elites", fmt::format("under evolve.population, {}", config.population));
  }
  if (!config.schedule.route.possible())
    deck.refuse("evolve.transfer", "\"mapped\", which a persistent kernel polls");
  if (config.schedule.slots == 0) deck.refuse("evolve.slots", "1 or more, or -1 to choose");
  if (config.schedule.cohorts == 0 && !transfer::device_shares_host_memory()) {
    deck.refuse("evolve.cohorts", "1 or more, or -1 to choose, where networks run on a GPU");
  }
}

}  // namespace

Config read_config(io::Deck& deck, std::uint64_t seed) {
  Config config;
  config.seed = seed;
  read_evolve(deck, config);
  read_controller(deck, config);
  config.walker = read_task(deck);
  config.es = read_es(deck);
  config.ga = read_ga(deck);
  deck.refuse_unknown_keys();
  check_together(deck, config);
  return config;
}

}  // namespace yoke::evolve
