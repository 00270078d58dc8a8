#include "results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ostream>

#include "core/threads.hpp"
#include "evolution/score.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::evolve {
namespace {

using namespace evolution;

// Returns the digest of the seed's results. That has the history as it is saved.
std::string write_arrays(Setup const& setup, Evolution const& seed, RunResult const& result,
                         std::string const& prefix, io::Hdf5Writer& arrays) {
  std::vector<int> lengths;
  for (Outcome const& outcome : result.test) lengths.push_back(outcome.steps);
  Digest digest;
  digest.add(seed.history().values);
  auto const keep = [&](char const* name, std::vector<io::Axis> axes, char const* units,
                        auto const& values) {
    if (values.empty()) return;
    if (axes.size() == 1) axes[0].size = values.size();
    arrays.write({prefix + name, axes, units}, values);
    digest.add(values);
  };
  neural::Policy const& champion = result.champion;
  keep("champion_genome", {{"gene", 0}}, "1", champion.genome);
  keep("champion_mean", {{"input", 0}}, "1", champion.mean);
  keep("champion_scale", {{"input", 0}}, "1", champion.scale);
  keep("champion_body", {{"gene", 0}}, "1", champion.body);
  keep("test_reward", {{"episode", 0}}, "reward", rewards_of(result.test));
  keep("test_steps", {{"episode", 0}}, "1", lengths);
  keep("batched_test_reward", {{"episode", 0}}, "reward", rewards_of(result.batched_test));

  std::vector<io::Axis> axes;
  for (Descriptor const& descriptor : setup.config.descriptors)
    axes.push_back({descriptor.name, static_cast<std::size_t>(descriptor.cells)});
  keep("archive_fitness", axes, "reward", result.elites.fitness);
  axes.push_back({"gene", static_cast<std::size_t>(setup.genes())});
  keep("archive_genomes", axes, "1", result.elites.genomes);
  keep("archive_mean", {{"input", 0}}, "1", result.elites.mean);
  keep("archive_scale", {{"input", 0}}, "1", result.elites.scale);
  return digest.hex();
}

void add_totals(run::Findings& findings, std::vector<RunResult> const& results) {
  double broken = 0;
  double steps = 0;
  std::size_t generations = 0;
  findings.phases = {{"physics", 0}, {"networks", 0}, {"search", 0}, {"waiting", 0}};
  for (RunResult const& result : results) {
    broken += result.broken_episodes;
    steps += result.steps;
    generations = std::max(generations, result.history.rows());
    auto const& [physics, networks, waiting, search] = result.timing;
    auto phase = findings.phases.begin();
    for (double const seconds : {physics, networks, search, waiting}) (phase++)->seconds += seconds;
  }
  double seconds = 0;
  for (run::Phase const& phase : findings.phases) seconds += phase.seconds;
  findings.results.update({{"broken_episodes", static_cast<std::int64_t>(broken)},
                           {"generations", generations},
                           {"steps", static_cast<std::int64_t>(steps)},
                           {"steps_per_second", steps / seconds}});
}

run::Json scores_of(RunResult const& result) {
  Score const test(result.test);
  run::Json scores = {{"best_fitness", result.best_fitness},
                      {"test_fitness", test.mean},
                      {"test_error", test.error},
                      {"fall_rate", test.fall_rate},
                      {"champion_generation", result.champion_generation}};
  if (!result.batched_test.empty()) scores["engine_gap"] = engine_gap(result).mean;
  return scores;
}

std::string headline_of(Setup const& setup, std::vector<Outcome> const& outcomes) {
  Score const test(outcomes);
  if (test.broken == static_cast<int>(outcomes.size()))
    return fmt::format("The champion has no score: all {} test episodes broke.", test.broken);
  if (test.identical) {
    return fmt::format("The champion scores {} in a test episode that never varies{}.",
                       score_text(test.mean), test.fall_rate > 0 ? ", and falls in it" : "");
  }
  std::string const score =
      fmt::format("The champion scores {} ± {} (mean and standard error) on {} ",
                  score_text(test.mean), score_text(test.error, test.mean), outcomes.size());
  if (setup.recording)
    return score + "held-out windows, where 1 is perfect and the training mean gets about 0.";
  return score + fmt::format("test episodes{} and falls in {:.0f}% of them.",
                             setup.batched ? " in Box2D" : "", 100 * test.fall_rate);
}

run::Plot fitness_plot(std::size_t seeds) {
  if (seeds > 1) {
    return {"Mean over the seeds, with its 95% band",
            "generation",
            {"best_fitness", "validation_fitness", "mean_training_fitness"},
            "best_fitness_band"};
  }
  return {"Fitness",
          "generation",
          {"best_fitness", "validation_fitness", "top_training_fitness", "mean_training_fitness"}};
}

RunResult const& best_of(std::vector<RunResult> const& results) {
  return *std::max_element(results.begin(), results.end(), [](auto const& a, auto const& b) {
    return a.best_fitness < b.best_fitness;
  });
}

// Adds what a run has to show whether or not it has finished.
void add_champions(run::Findings& findings, Setup const& setup,
                   std::vector<RunResult> const& results) {
  auto const add_policy = [&](int repeat, RunResult const& result) {
    findings.files[policy_file_name(repeat)] = [policy = result.champion](std::ostream& file) {
      file << policy_text(policy);
    };
  };
  add_policy(0, best_of(results));
  bool const repeats = setup.repeats > 1;
  for (RunResult const& result : results) {
    if (repeats) add_policy(static_cast<int>(result.seed - setup.config.seed) + 1, result);
    for (std::string const& warning : warnings_about(setup, result))
      findings.warnings.push_back(repeats ? fmt::format("Seed {}: {}", result.seed, warning)
                                          : warning);
  }
  findings.plots = {fitness_plot(setup.repeats)};
  if (!setup.config.curriculum.scores.empty())
    findings.plots.push_back({"The curriculum's level, from 0 to 1", "generation", {"curriculum"}});
  if (setup.batched) {
    findings.plots.push_back({"Validation in Box2D, and in the batched engine",
                              "generation",
                              {"validation_fitness", "batched_fitness"}});
  }
}

void write_repeats(run::Findings& findings, Setup const& setup, std::vector<Evolution> const& seeds,
                   std::vector<RunResult> const& results, io::Hdf5Writer& arrays) {
  Digest digest;
  run::Json repeats = run::Json::array();
  for (RunResult const& result : results) {
    std::size_t const number = repeats.size() + 1;
    std::string const prefix = fmt::format("repeat{}_", number);
    std::string const own = write_arrays(setup, seeds[number - 1], result, prefix, arrays);
    digest.add(own.data(), own.size());
    arrays.write(
        {prefix + "history",
         {{"generation", result.history.rows()}, {"column", result.history.columns.size()}}},
        result.history.values);
    repeats.push_back(
        {{"seed", result.seed}, {"digest", own}, {"generations", result.history.rows()}});
    repeats.back().update(scores_of(result));
  }
  auto const across = [&](char const* key) {
    std::vector<double> values;
    for (auto const& repeat : repeats) values.push_back(repeat[key]);
    return Estimate(values);
  };
  Estimate const test = across("test_fitness");
  findings.digest = digest.hex();
  findings.results = {{"best_fitness", across("best_fitness").mean},
                      {"test_fitness", test.mean},
                      {"test_error", test.error},
                      {"test_band", test.band},
                      {"fall_rate", across("fall_rate").mean},
                      {"repeats", repeats}};
  if (setup.batched) findings.results["engine_gap"] = across("engine_gap").mean;
  findings.headline =
      fmt::format("The champions of {} seeds score {} ± {} in their tests (mean and 95% interval).",
                  results.size(), score_text(test.mean), score_text(test.band, test.mean));
}

}  // namespace

run::Findings write_results(Setup const& setup, std::vector<Evolution> const& seeds,
                            std::vector<RunResult> const& results, io::Hdf5Writer& arrays) {
  RunResult const& best = best_of(results);
  neural::Policy const& champion = best.champion;
  run::Findings findings;
  if (results.size() == 1) {
    findings.digest = write_arrays(setup, seeds[0], best, "", arrays);
    findings.results = scores_of(best);
    findings.headline = headline_of(setup, best.test);
  } else {
    write_repeats(findings, setup, seeds, results, arrays);
    findings.results["champion_seed"] = best.seed;
    findings.results["champion_generation"] = best.champion_generation;
  }
  std::vector<Outcome> tests;
  for (RunResult const& one : results) tests.insert(tests.end(), one.test.begin(), one.test.end());
  findings.results["endings"] = ending_shares(setup.spec.labels, tests);
  findings.results["reward_terms"] = mean_reward_terms(setup.spec.labels, tests);
  findings.results["warnings"] = run::Json::array();
  add_champions(findings, setup, results);
  add_totals(findings, results);
  if (neural::Shape const& shape = champion.shape; shape.cell == neural::Cell::sparse) {
    auto const sources = champion.genome.begin() + shape.link_sources();
    findings.results["links"] = shape.links() - std::count(sources, sources + shape.links(), -1);
  }
  if (auto const& cells = best.elites.fitness; !cells.empty()) {
    findings.results["filled_cells"] = std::count_if(
        cells.begin(), cells.end(), [](double fitness) { return std::isfinite(fitness); });
    findings.plots.push_back({"Cells of the archive", "generation", {"filled_cells"}});
  }

  run::Json scene = final_scene(setup, best);
  if (setup.recording) {
    scene["predictions"] = add_predictions(findings, *setup.recording, champion);
    findings.results["inputs"] = champion.input_names;
  } else {
    findings.plots.push_back({"Falls in training", "generation", {"training_fall_rate"}});
  }
  findings.script = scene_script();
  findings.scene = [scene = std::move(scene)] { return scene; };
  return findings;
}

void add_progress(Setup const& setup, std::vector<RunResult> const& results, double seconds,
                  run::Findings& findings) {
  RunResult const& best = best_of(results);
  findings.headline = fmt::format(
      "the champion, from generation {}, scores {} in validation. It has not been tested.",
      best.champion_generation, score_text(best.best_fitness));
  add_champions(findings, setup, results);
  findings.script = scene_script();
  ignoring_stops(
      [&] { findings.scene = [scene = progress_scene(setup, best, seconds)] { return scene; }; });
}

std::string policy_file_name(int repeat) {
  return repeat == 0 ? "policy.json" : fmt::format("policy-{}.json", repeat);
}

}  // namespace yoke::evolve
