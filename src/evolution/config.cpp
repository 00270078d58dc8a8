#include "config.hpp"

#include <fmt/format.h>

#include "io/headings.hpp"
#include "io/text.hpp"
#include "transfer/device.hpp"

namespace yoke::evolution {
namespace {

using io::OnResume;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int million = 1'000'000;
constexpr std::size_t most_descriptors = 4;

void declare_controller(io::Deck& deck, Config& config) {
  deck.bind_choice("controller.cell", config.cell, neural::cell_names,
                   "The kind of recurrent unit, or mlp for layers without memory.");
  deck.bind("controller.hidden", config.hidden, {0, neural::max_hidden},
            "Recurrent units; 0 gives a linear controller.");
  std::vector<double> layers(config.layers.begin(), config.layers.end());
  deck.bind("controller.layers", layers, {1, neural::max_hidden},
            "The tanh units in each layer of an mlp.");
  config.layers.assign(layers.begin(), layers.end());
  if (layers.size() > neural::max_layers ||
      !std::equal(layers.begin(), layers.end(), config.layers.begin()))
    deck.refuse("controller.layers",
                fmt::format("a list of 1 to {} whole numbers", neural::max_layers));
  deck.bind("controller.fan_in", config.fan_in, {1, neural::max_fan_in},
            "The most links into a sparse unit, from inputs and units.");
  deck.bind("controller.normalise", config.normalise,
            "Scale observations by their running mean and variance.");
  deck.bind("controller.variance_floor", config.variance_floor, {1e-12, million},
            "The least variance by which an observation is scaled.");
  deck.bind("controller.initial_scale", config.initial_scale, {0, 100},
            "Of the first random weights into the units.");
}

void declare_es(io::Deck& deck, search::EsSettings& es) {
  deck.bind("es.sigma", es.sigma, {1e-6, 100}, "The size of a perturbation.");
  deck.bind("es.step", es.step, {0, 100},
            "The size of an update, over the spread of the fitnesses that make it.");
  deck.bind("es.fraction", es.fraction, {0, 1}, "The best share of pairs makes the update.");
  deck.bind("es.half_life", es.half_life, {0, 1e9},
            "Generations after which sigma and step have halved; 0: constant.");
}

void declare_pgpe(io::Deck& deck, search::PgpeSettings& pgpe) {
  deck.bind("pgpe.sigma", pgpe.sigma, {1e-6, 100}, "The first size of each weight's perturbation.");
  deck.bind("pgpe.min_sigma", pgpe.min_sigma, {1e-12, 100}, "It shrinks no further than this.");
  deck.bind("pgpe.sigma_step", pgpe.sigma_step, {0, 100},
            "How fast each sigma adapts; 0: not at all.");
  deck.bind("pgpe.half_life", pgpe.half_life, {0, 1e9},
            "Generations after which a schedule has halved each sigma; 0: no schedule.");
  deck.bind_choice("pgpe.optimizer", pgpe.optimizer, {"adam", "clipup"},
                   "What turns gradients into moves.");
  deck.bind("pgpe.step", pgpe.step, {0, 100},
            "About the longest move of a weight. It shrinks with the weight's sigma.");
  deck.bind("pgpe.momentum", pgpe.momentum, {0, 0.999},
            "The share of its velocity that a weight keeps.");
  deck.bind("pgpe.weight_decay", pgpe.weight_decay, {0, 100},
            "In a generation, a weight loses this share of itself, times its step.");
}

void declare_curriculum(io::Deck& deck, Curriculum& curriculum) {
  auto& [scores, terrain, steps, fall_penalty] = curriculum;
  scores = deck.tuple("curriculum.scores", 2, scores, {-1e9, 1e9},
                      "Training grows harder as its mean score rises from the first to the second; "
                      "[]: no curriculum.");
  deck.bind("curriculum.terrain", terrain, {0, 1},
            "The share of their size that a creature's obstacles and bumps have at first.");
  steps = deck.tuple("curriculum.steps", 2, steps, {1, million},
                     "The longest training episode, at first and at last; []: task.steps.");
  deck.bind("curriculum.fall_penalty", fall_penalty, {0, million},
            "What a fall or a stall costs in training besides, once the second score is reached.");
  if (!scores.empty() && !(scores.size() == 2 && scores[0] < scores[1]))
    deck.refuse("curriculum.scores", "[low, high], with low under high");
  auto const is_whole = [](double count) { return count >= 1 && count == std::floor(count); };
  if (!steps.empty() &&
      !(steps.size() == 2 && steps[0] <= steps[1] && is_whole(steps[0]) && is_whole(steps[1])))
    deck.refuse("curriculum.steps", "[first, last], in whole steps that do not fall");
  bool const eases = terrain < 1 || !steps.empty() || fall_penalty > 0;
  deck.require(!eases || !scores.empty(), "curriculum.scores",
               "[low, high], the training scores over which the curriculum runs");
  if (!eases) deck.mark_unused("curriculum.scores", "no other key of the curriculum is set");
}

void declare_ga(io::Deck& deck, search::GaSettings& ga) {
  deck.bind("ga.elites", ga.elites, {1, million},
            "The best individuals, kept unchanged and evaluated again.");
  deck.bind_choice("ga.selection", ga.selection, {"tournament", "truncation"},
                   "How parents are chosen.");
  deck.bind("ga.tournament", ga.tournament, {1, 1000}, "Entrants in a tournament.");
  deck.bind("ga.fraction", ga.fraction, {0, 1}, "The share that breeds under truncation.");
  deck.bind_choice("ga.crossover", ga.crossover, {"uniform", "blend"},
                   "A child's gene is either parent's (uniform), or their mean (blend).");
  deck.bind("ga.crossover_rate", ga.crossover_rate, {0, 1},
            "The chance that a child has two parents.");
  deck.bind("ga.mutation_rate", ga.mutation_rate, {0, 1}, "The chance that a gene mutates.");
  deck.bind("ga.sigma", ga.sigma, {0, 100}, "The size of a mutation.");
  deck.bind("ga.half_life", ga.half_life, {0, 1e9},
            "Generations after which sigma has halved; 0: constant.");
  deck.bind("ga.rewire_rate", ga.rewire_rate, {0, 1},
            "The chance that a sparse controller's link is drawn again.");
  deck.bind("ga.prune_share", ga.prune_share, {0, 1},
            "The share of those draws that leave the link out.");
}

void declare_descriptor(io::Deck& deck, Descriptor& descriptor) {
  std::string const table = "descriptor." + descriptor.name;
  std::string const sensor =
      deck.name(table + ".sensor", "An observation: its name, or its number from 1.");
  if (!sensor.empty()) descriptor.sensor = sensor;
  deck.bind_choice(table + ".takes", descriptor.deviation, {"mean", "deviation"},
                   "Over the steps of the training episodes.");
  auto const range = deck.tuple(table + ".range", 2, {descriptor.low, descriptor.high}, {-1e9, 1e9},
                                "A value outside joins the nearest cell.");
  if (!(range[0] < range[1])) deck.refuse(table + ".range", "[low, high], with low under high");
  descriptor.low = range[0];
  descriptor.high = range[1];
  deck.bind(table + ".cells", descriptor.cells, {1, 1000}, "Along this axis of the archive.");
}

void declare_archive(io::Deck& deck, Config& config) {
  search::ArchiveSettings& archive = config.archive;
  deck.bind("map_elites.sigma", archive.sigma, {0, 100}, "The size of a mutation.");
  deck.bind("map_elites.line_sigma", archive.line_sigma, {0, 10},
            "The size of a step towards or away from a second elite, over their distance.");
  deck.bind("map_elites.warm_up", archive.warm_up, {0, million},
            "Generations that gather the observations' statistics. Their elites do not stay. For "
            "cma_mae too.");
  deck.bind("cma_mae.emitters", config.cma_mae.emitters, {1, 256},
            "Searches that share the population equally.");
  deck.bind("cma_mae.sigma", config.cma_mae.sigma, {1e-6, 100},
            "The size of an emitter's first steps.");
  deck.bind("cma_mae.learning_rate", config.cma_mae.learning_rate, {0, 1},
            "How fast a cell's threshold follows its entrants. Near 0 it optimises, and near 1 it "
            "explores.");
  for (std::string const& name : deck.tables("descriptor", most_descriptors))
    config.descriptors.push_back({name});
  for (Descriptor& descriptor : config.descriptors) declare_descriptor(deck, descriptor);
  if (!has_archive(config)) config.descriptors.clear();
  archive.cells = 1;
  for (Descriptor const& descriptor : config.descriptors) {
    archive.cells *= descriptor.cells;
    if (archive.cells > million)
      deck.refuse("descriptor." + descriptor.name + ".cells",
                  "so few that the archive has a million at most");
  }
}

void mark_unused_keys(io::Deck& deck, Config const& config) {
  std::string const algorithm = name_of(config.algorithm);
  auto const unless = [&](bool used, std::vector<std::string> const& keys, std::string const& why) {
    if (used) return;
    for (std::string const& key : keys) deck.mark_unused(key, why);
  };
  std::string const other_algorithm = fmt::format("evolve.algorithm is \"{}\"", algorithm);
  for (char const* const name : {"es", "ga", "pgpe", "cma_mae"})
    unless(name == algorithm, {name}, other_algorithm);
  unless(algorithm == "cma" || algorithm == "full_cma", {"cma"}, other_algorithm);
  unless(algorithm == "map_elites", {"map_elites.sigma", "map_elites.line_sigma"}, other_algorithm);
  unless(has_archive(config), {"descriptor", "map_elites.warm_up"}, other_algorithm);
  unless(!has_archive(config), {"evolve.restart_after"}, other_algorithm);
  bool const tournament = config.ga.selection == search::Selection::tournament;
  unless(tournament, {"ga.tournament"}, R"(ga.selection is "truncation")");
  unless(!tournament, {"ga.fraction"}, R"(ga.selection is "tournament")");
  unless(config.ga.crossover_rate > 0, {"ga.crossover"}, "ga.crossover_rate is 0");
  std::vector<std::string> const links = {"controller.fan_in", "ga.rewire_rate", "ga.prune_share"};
  unless(config.cell == neural::Cell::sparse, links, R"(controller.cell is not "sparse")");
  bool const is_mlp = config.cell == neural::Cell::mlp;
  unless(is_mlp, {"controller.layers"}, R"(controller.cell is not "mlp")");
  unless(!is_mlp, {"controller.hidden"}, R"(an mlp has controller.layers)");
  unless(config.hidden > 0, links, "controller.hidden is 0");
  unless(is_mlp || config.hidden > 0, {"controller.cell", "controller.initial_scale"},
         "controller.hidden is 0");
  unless(config.normalise, {"controller.variance_floor"}, "controller.normalise is false");
}

}  // namespace

void declare_run(io::Deck& deck, Config& config) {
  deck.bind_choice(
      "evolve.algorithm", config.algorithm, algorithm_names,
      "The search. cma has a diagonal covariance; map_elites and cma_mae fill an archive.");
  deck.bind("evolve.population", config.population, {2, million},
            "Individuals; an even number for es and pgpe.");
  bool const has_pairs = config.algorithm == Algorithm::es || config.algorithm == Algorithm::pgpe;
  deck.require(
      !has_pairs || config.population % 2 == 0, "evolve.population",
      fmt::format("even, because {} tries its individuals in pairs", name_of(config.algorithm)));
  deck.bind("evolve.generations", config.generations, {1, 1000 * million},
            "The most generations to run.", OnResume::free);
  deck.bind("evolve.episodes", config.episodes, {1, 1000},
            "Training episodes for each individual; its fitness is their mean.");
  deck.bind("evolve.target", config.target, {-infinity, infinity},
            "Stop once the champion's validation score reaches this.", OnResume::free);
  deck.bind("evolve.max_steps", config.max_steps, {0, std::numeric_limits<std::int64_t>::max()},
            "Stop after the generation that reaches this many physics steps; 0: never.",
            OnResume::free);
  deck.bind("evolve.validate_every", config.validate_every, {1, million},
            "Generations between validations of the search's best guess.");
  deck.bind("evolve.validation_episodes", config.validation_episodes, {1, 100'000},
            "Episodes, always the same, that choose the champion.");
  deck.bind("evolve.test_episodes", config.test_episodes, {2, 100'000},
            "Other episodes, that score the champion at the end.");
  deck.bind(
      "evolve.restart_after", config.restart_after, {0, 1000 * million},
      "Start the search afresh after so many generations without a better validation; 0: never.");
}

void declare_method(io::Deck& deck, Config& config) {
  declare_controller(deck, config);
  declare_es(deck, config.es);
  declare_pgpe(deck, config.pgpe);
  declare_ga(deck, config.ga);
  deck.bind("cma.sigma", config.cma.sigma, {1e-6, 100},
            "The size of the first steps, which then adapts. For full_cma too.");
  declare_archive(deck, config);
  declare_curriculum(deck, config.curriculum);
  deck.require(config.algorithm != Algorithm::ga || config.ga.elites < config.population,
               "ga.elites", fmt::format("under evolve.population, {}", config.population));
  int const emitters = config.cma_mae.emitters;
  deck.require(
      config.algorithm != Algorithm::cma_mae ||
          (config.population % emitters == 0 && config.population > emitters),
      "evolve.population",
      fmt::format("2 or more times cma_mae.emitters, {}, with nothing left over", emitters));
  deck.require(!has_archive(config) || config.curriculum.scores.empty(), "curriculum.scores",
               "left out for an archive, whose elites must all face one task");
  deck.require(!has_archive(config) || !config.descriptors.empty(), "evolve.algorithm",
               "another, unless a table [descriptor.NAME] has the keys sensor, range and cells");
  mark_unused_keys(deck, config);
}

void declare(io::Deck& deck, Config& config) {
  declare_run(deck, config);
  declare_method(deck, config);
}

void declare(io::Deck& deck, Schedule& schedule) {
  deck.bind("evolve.cohorts", schedule.cohorts, {Schedule::automatic, 64},
            "Batches of networks, a stream each; 0: none (openmp); -1: choose. Changes no result.",
            OnResume::free);
  deck.bind("evolve.slots", schedule.slots, {Schedule::automatic, Schedule::max_slots},
            "Episodes under way at once; -1: choose. Changes no result.", OnResume::free);
  neural::Route& route = schedule.route;
  deck.bind_choice("evolve.transfer", route.transfer, neural::transfer_names,
                   "The host memory through which a GPU is asked. Changes no result.",
                   OnResume::free);
  if (deck.has("evolve.transfer") || deck.has("evolve.cohorts")) deck.drop_stored("evolve.launch");
  // The persistent kernel is the fastest, but it has neither copies nor cohorts.
  bool const needs_launches = !route.possible() || schedule.cohorts != Schedule::automatic;
  if (needs_launches && route.launch == neural::Launch::persistent)
    route.launch = neural::Launch::step;
  deck.bind_choice("evolve.launch", route.launch, neural::launch_names,
                   "How a GPU's networks are started. Changes no result.", OnResume::free);
  deck.require(route.possible(), "evolve.transfer", "\"mapped\", which a persistent kernel polls");
  deck.require(schedule.slots != 0, "evolve.slots", "1 or more, or -1 to choose");
  deck.require(schedule.cohorts != 0 || transfer::device_shares_host_memory(), "evolve.cohorts",
               "1 or more, or -1 to choose, where networks run on a GPU");
}

int observation_of(Descriptor const& descriptor, TaskSpec const& task) {
  auto const& names = task.labels.observations;
  auto const named = io::find_heading(names, descriptor.sensor);
  auto const number = named.size() == 1 ? static_cast<std::int64_t>(named[0]) + 1
                                        : io::parse_whole_number(descriptor.sensor).value_or(0);
  if (number >= 1 && number <= task.observations) return static_cast<int>(number) - 1;
  auto const near = io::nearest(descriptor.sensor, names);
  throw SettingError("descriptor." + descriptor.name + ".sensor",
                     fmt::format("an observation's number, from 1 to {}{}", task.observations,
                                 near ? ", or its name, such as " + io::excerpt(*near) : ""),
                     "the text " + io::excerpt(descriptor.sensor));
}

Config fit_to_task(Config const& given, TaskSpec const& task) {
  Config config = io::Deck::check(given);
  if (task.observations < 1 || task.actions < 1 || task.body_genes < 0)
    throw std::invalid_argument("a task needs an observation and an action");
  neural::Shape const shape = shape_of(config, task);
  if (!neural::fits_a_team(shape)) {
    throw SettingError(shape.cell == neural::Cell::mlp ? "controller.layers" : "controller.hidden",
                       fmt::format("smaller, for a task of {} observations and {} actions",
                                   task.observations, task.actions),
                       std::to_string(shape.widest()));
  }
  if (double const genes = shape.genes() + task.body_genes;
      config.algorithm == Algorithm::full_cma && genes > search::most_full_cma_genes) {
    throw SettingError(
        "evolve.algorithm",
        fmt::format("another, such as cma or pgpe: full_cma takes up to {} genes, and the "
                    "covariance of these {} would need {}",
                    search::most_full_cma_genes, genes, io::format_bytes(covariance_bytes(genes))),
        "\"full_cma\"");
  }
  for (Descriptor const& descriptor : config.descriptors) observation_of(descriptor, task);

  auto& [totals, mean, scale] = config.initial_stats;
  if (mean.empty() && config.normalise) {
    mean = task.labels.observation_mean;
    for (float const deviation : task.labels.observation_deviation) scale.push_back(1 / deviation);
  }
  // Where the task knows its statistics, the run gathers none.
  if (!task.labels.observation_mean.empty()) config.normalise = false;
  totals.resize(3 * task.observations);
  mean.resize(task.observations, 0);
  scale.resize(task.observations, 1);
  return config;
}

}  // namespace yoke::evolution
