#include "config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "yoke/io/headings.hpp"
#include "yoke/io/text.hpp"
#include "yoke/transfer/device.hpp"

namespace yoke::evolve {
namespace {

using io::OnResume;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::array<char const*, 4> algorithm_names = {"es", "ga", "cma", "map_elites"};
constexpr int million = 1'000'000;

void read_evolve(io::Deck& deck, Config& config) {
  config.algorithm = static_cast<Algorithm>(
      deck.choice("evolve.algorithm", 0, {algorithm_names.begin(), algorithm_names.end()},
                  "An evolution strategy, a genetic algorithm, separable CMA-ES, or MAP-Elites."));
  config.population =
      deck.count("evolve.population", 64, {2, million}, "Individuals; an even number for es.");
  config.generations = deck.count("evolve.generations", 200, {1, 1000 * million},
                                  "The most generations to run.", OnResume::free);
  config.episodes = deck.count("evolve.episodes", 1, {1, 1000},
                               "Training episodes for each individual; its fitness is their mean.");
  config.target =
      deck.real("evolve.target", infinity, {-infinity, infinity},
                "Stop once the champion's validation score reaches this.", OnResume::free);
  config.max_steps = deck.integer(
      "evolve.max_steps", 0, {0, std::numeric_limits<std::int64_t>::max()},
      "Stop after the generation that reaches this many physics steps; 0: never.", OnResume::free);
  config.validate_every = deck.count("evolve.validate_every", 10, {1, million},
                                     "Generations between validations of the search's best guess.");
  config.validation_episodes = deck.count("evolve.validation_episodes", 32, {1, 100'000},
                                          "Episodes, always the same, that choose the champion.");
  config.test_episodes = deck.count("evolve.test_episodes", 100, {2, 100'000},
                                    "Other episodes, that score the champion at the end.");
  config.repeats =
      deck.count("evolve.repeats", 1, {1, 100}, "Independent runs, with the seeds from `seed` up.");
  auto const start = deck.paths(
      "evolve.start", 1, "An earlier run's policy.json, or its folder for the whole population.",
      OnResume::unread);
  if (!start.empty()) config.start = start[0];
  config.started = !deck.is_default("evolve.start");
  config.schedule.cohorts = deck.count(
      "evolve.cohorts", Schedule::automatic, {Schedule::automatic, 64},
      "Batches of networks, a stream each; 0: none (openmp); -1: choose. Changes no result.",
      OnResume::free);
  config.schedule.slots =
      deck.count("evolve.slots", Schedule::automatic, {Schedule::automatic, Schedule::max_slots},
                 "Episodes under way at once; -1: choose. Changes no result.", OnResume::free);
  neural::Route& route = config.schedule.route;
  route.transfer = static_cast<neural::Transfer>(deck.choice(
      "evolve.transfer", static_cast<int>(route.transfer),
      {neural::transfer_names.begin(), neural::transfer_names.end()},
      "The host memory through which a GPU is asked. Changes no result.", OnResume::free));
  if (deck.has("evolve.transfer") || deck.has("evolve.cohorts")) deck.drop_stored("evolve.launch");
  // The fastest, unless the deck asks for what only launches have.
  if (!route.possible() || config.schedule.cohorts != Schedule::automatic)
    route.launch = neural::Launch::step;
  route.launch = static_cast<neural::Launch>(
      deck.choice("evolve.launch", static_cast<int>(route.launch),
                  {neural::launch_names.begin(), neural::launch_names.end()},
                  "How a GPU's networks are started. Changes no result.", OnResume::free));
}

void read_controller(io::Deck& deck, Config& config) {
  config.cell = static_cast<neural::Cell>(
      deck.choice("controller.cell", 0, {neural::cell_names.begin(), neural::cell_names.end()},
                  "The kind of recurrent unit."));
  config.hidden = deck.count("controller.hidden", 8, {0, neural::max_hidden},
                             "Recurrent units; 0 gives a linear controller.");
  config.fan_in = deck.count("controller.fan_in", 6, {1, neural::max_fan_in},
                             "The most links into a sparse unit, from inputs and units.");
  config.normalise = deck.flag("controller.normalise", true,
                               "Scale observations by their running mean and variance.");
  config.variance_floor = deck.real("controller.variance_floor", 0.01, {1e-12, million},
                                    "The least variance by which an observation is scaled.");
  config.initial_scale = deck.single("controller.initial_scale", 1, {0, 100},
                                     "Of the first random weights into the recurrent units.");
}

search::EsSettings read_es(io::Deck& deck) {
  search::EsSettings es;
  es.sigma = deck.single("es.sigma", es.sigma, {1e-6, 100}, "The size of a perturbation.");
  es.step = deck.single("es.step", es.step, {0, 100},
                        "The size of an update, over the spread of the fitnesses that make it.");
  es.fraction =
      deck.real("es.fraction", es.fraction, {0, 1}, "The best share of pairs makes the update.");
  es.half_life = deck.real("es.half_life", es.half_life, {0, 1e9},
                           "Generations after which sigma and step have halved; 0: constant.");
  return es;
}

search::GaSettings read_ga(io::Deck& deck) {
  search::GaSettings ga;
  ga.elites = deck.count("ga.elites", ga.elites, {1, million},
                         "The best individuals, kept unchanged and evaluated again.");
  ga.selection = static_cast<search::Selection>(
      deck.choice("ga.selection", static_cast<int>(ga.selection), {"tournament", "truncation"},
                  "How parents are chosen."));
  ga.tournament =
      deck.count("ga.tournament", ga.tournament, {1, 1000}, "Entrants in a tournament.");
  ga.fraction =
      deck.real("ga.fraction", ga.fraction, {0, 1}, "The share that breeds under truncation.");
  ga.crossover = static_cast<search::Crossover>(
      deck.choice("ga.crossover", static_cast<int>(ga.crossover), {"uniform", "blend"},
                  "A child's gene is either parent's (uniform), or their mean (blend)."));
  ga.crossover_rate = deck.single("ga.crossover_rate", ga.crossover_rate, {0, 1},
                                  "The chance that a child has two parents.");
  ga.mutation_rate =
      deck.single("ga.mutation_rate", ga.mutation_rate, {0, 1}, "The chance that a gene mutates.");
  ga.sigma = deck.single("ga.sigma", ga.sigma, {0, 100}, "The size of a mutation.");
  ga.half_life = deck.real("ga.half_life", ga.half_life, {0, 1e9},
                           "Generations after which sigma has halved; 0: constant.");
  ga.rewire_rate = deck.single("ga.rewire_rate", ga.rewire_rate, {0, 1},
                               "The chance that a sparse controller's link is drawn again.");
  ga.prune_share = deck.single("ga.prune_share", ga.prune_share, {0, 1},
                               "The share of those draws that leave the link out.");
  return ga;
}

search::ArchiveSettings read_archive(io::Deck& deck, bool started) {
  search::ArchiveSettings archive;
  archive.sigma =
      deck.single("map_elites.sigma", archive.sigma, {0, 100}, "The size of a mutation.");
  archive.line_sigma =
      deck.single("map_elites.line_sigma", archive.line_sigma, {0, 10},
                  "The size of a step towards or away from a second elite, over their distance.");
  archive.warm_up =
      deck.count("map_elites.warm_up", started ? 0 : 5, {0, million},
                 "Generations that gather the observations' statistics. Their elites do not stay.");
  return archive;
}

NamedDescriptor read_descriptor(io::Deck& deck, std::string const& name) {
  std::string const table = "descriptor." + name;
  NamedDescriptor descriptor;
  descriptor.name = name;
  descriptor.sensor =
      deck.name(table + ".sensor", "An observation: its name, or its number from 1.");
  descriptor.deviation = deck.choice(table + ".takes", 0, {"mean", "deviation"},
                                     "Over the steps of the training episodes.") == 1;
  auto const range = deck.tuple(table + ".range", 2, {0, 1}, {-1e9, 1e9},
                                "A value outside joins the nearest cell.");
  if (range[0] >= range[1]) deck.refuse(table + ".range", "[low, high], with low under high");
  descriptor.low = range[0];
  descriptor.high = range[1];
  descriptor.cells = deck.count(table + ".cells", 10, {1, 1000}, "Along this axis of the archive.");
  return descriptor;
}

void read_descriptors(io::Deck& deck, Config& config) {
  for (std::string const& name : deck.tables("descriptor", Descriptor::most)) {
    NamedDescriptor const descriptor = read_descriptor(deck, name);
    if (config.algorithm != Algorithm::map_elites) continue;
    config.descriptors.push_back(descriptor);
    config.archive.cells *= descriptor.cells;
    if (config.archive.cells > million)
      deck.refuse("descriptor." + name + ".cells", "so few that the archive has a million at most");
  }
}

void mark_unused_keys(io::Deck& deck, Config const& config) {
  std::string const algorithm = algorithm_names.at(static_cast<int>(config.algorithm));
  auto const unless = [&](bool used, std::vector<std::string> const& keys, std::string const& why) {
    if (used) return;
    for (std::string const& key : keys) deck.mark_unused(key, why);
  };
  std::string const other_algorithm = fmt::format("evolve.algorithm is \"{}\"", algorithm);
  for (char const* const name : algorithm_names) unless(name == algorithm, {name}, other_algorithm);
  unless(config.algorithm == Algorithm::map_elites, {"descriptor"}, other_algorithm);
  bool const tournament = config.ga.selection == search::Selection::tournament;
  unless(tournament, {"ga.tournament"}, R"(ga.selection is "truncation")");
  unless(!tournament, {"ga.fraction"}, R"(ga.selection is "tournament")");
  unless(config.ga.crossover_rate > 0, {"ga.crossover"}, "ga.crossover_rate is 0");
  std::vector<std::string> const links = {"controller.fan_in", "ga.rewire_rate", "ga.prune_share"};
  unless(config.cell == neural::Cell::sparse, links, R"(controller.cell is not "sparse")");
  unless(config.hidden > 0, links, "controller.hidden is 0");
  unless(config.hidden > 0, {"controller.cell", "controller.initial_scale"},
         "controller.hidden is 0");
  unless(config.normalise, {"controller.variance_floor"}, "controller.normalise is false");
}

}  // namespace

Config read_config(io::Deck& deck, std::uint64_t seed) {
  Config config;
  config.seed = seed;
  read_evolve(deck, config);
  read_controller(deck, config);
  config.es = read_es(deck);
  config.ga = read_ga(deck);
  config.cma.sigma = deck.single("cma.sigma", config.cma.sigma, {1e-6, 100},
                                 "The size of the first steps, which then adapts.");
  config.archive = read_archive(deck, config.started);
  read_descriptors(deck, config);
  mark_unused_keys(deck, config);
  return config;
}

void check_together(io::Deck const& deck, Config const& config) {
  if (config.algorithm == Algorithm::es && config.population % 2 != 0) {
    deck.refuse("evolve.population", "even, because es tries its individuals in pairs");
  }
  if (config.algorithm == Algorithm::ga && config.ga.elites >= config.population) {
    deck.refuse("ga.elites", fmt::format("under evolve.population, {}", config.population));
  }
  if (config.algorithm == Algorithm::map_elites && config.descriptors.empty()) {
    deck.refuse("evolve.algorithm",
                "another, unless a table [descriptor.NAME] has the keys sensor, range and cells");
  }
  if (!config.schedule.route.possible())
    deck.refuse("evolve.transfer", "\"mapped\", which a persistent kernel polls");
  if (config.schedule.slots == 0) deck.refuse("evolve.slots", "1 or more, or -1 to choose");
  if (config.schedule.cohorts == 0 && !transfer::device_shares_host_memory()) {
    deck.refuse("evolve.cohorts", "1 or more, or -1 to choose, where networks run on a GPU");
  }
}

void fit_to_task(io::Deck const& deck, Config& config, physics::Task const& task) {
  if (!neural::fits_a_team(config.shape(task))) {
    deck.refuse("controller.hidden",
                fmt::format("smaller, for a task of {} observations and {} actions",
                            task.observations(), task.actions()));
  }
  auto const names = task.labels().observations;
  for (NamedDescriptor& descriptor : config.descriptors) {
    auto const named = io::find_heading(names, descriptor.sensor);
    auto const number = named.size() == 1 ? static_cast<std::int64_t>(named[0]) + 1
                                          : io::parse_whole_number(descriptor.sensor).value_or(0);
    if (number < 1 || number > task.observations()) {
      auto const near = io::nearest(descriptor.sensor, names);
      deck.refuse("descriptor." + descriptor.name + ".sensor",
                  fmt::format("an observation's number, from 1 to {}{}", task.observations(),
                              near ? ", or its name, such as " + io::excerpt(*near) : ""));
    }
    descriptor.input = static_cast<int>(number) - 1;
  }
}

}  // namespace yoke::evolve
