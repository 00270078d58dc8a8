#include "verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ostream>

#include "labels.hpp"
#include "predictions.hpp"
#include "replay.hpp"
#include "score.hpp"
#include "test_summary.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/run/findings.hpp"
#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {
namespace {

// Returns the digest of the seed's results.
std::string write_arrays(Setup const& setup, Verdict const& verdict, std::string const& prefix,
                         io::Hdf5Writer& arrays) {
  std::vector<double> rewards;
  std::vector<int> lengths;
  for (Outcome const& outcome : verdict.outcomes) {
    rewards.push_back(outcome.reward);
    lengths.push_back(outcome.steps);
  }
  Digest digest;
  digest.add(verdict.saved_history);
  auto const keep = [&](char const* name, std::vector<io::Axis> axes, char const* units,
                        auto const& values) {
    if (values.empty()) return;
    if (axes.size() == 1) axes[0].size = values.size();
    arrays.write({prefix + name, axes, units}, values);
    digest.add(values);
  };
  neural::Policy const& champion = verdict.champion;
  keep("champion_genome", {{"gene", 0}}, "1", champion.genome);
  keep("champion_mean", {{"input", 0}}, "1", champion.mean);
  keep("champion_scale", {{"input", 0}}, "1", champion.scale);
  keep("champion_body", {{"gene", 0}}, "1", champion.body);
  keep("test_reward", {{"episode", 0}}, "reward", rewards);
  keep("test_steps", {{"episode", 0}}, "1", lengths);

  std::vector<io::Axis> axes;
  for (NamedDescriptor const& descriptor : setup.config.descriptors)
    axes.push_back({descriptor.name, static_cast<std::size_t>(descriptor.cells)});
  keep("archive_fitness", axes, "reward", verdict.elites.fitness);
  axes.push_back({"gene", static_cast<std::size_t>(setup.genes())});
  keep("archive_genomes", axes, "1", verdict.elites.genomes);
  keep("archive_mean", {{"input", 0}}, "1", verdict.elites.mean);
  keep("archive_scale", {{"input", 0}}, "1", verdict.elites.scale);
  return digest.hex();
}

void add_totals(run::Findings& findings, std::vector<Verdict> const& verdicts) {
  double broken = 0;
  double steps = 0;
  std::size_t generations = 0;
  findings.phases = {{"physics", 0}, {"networks", 0}, {"search", 0}, {"waiting", 0}};
  for (Verdict const& verdict : verdicts) {
    broken += verdict.broken;
    steps += verdict.steps;
    generations = std::max(generations, verdict.history.rows());
    auto const& [rollouts, search] = verdict.time;
    auto phase = findings.phases.begin();
    for (double const seconds : {rollouts.physics, rollouts.networks, search, rollouts.waiting})
      (phase++)->seconds += seconds;
  }
  double seconds = 0;
  for (run::Phase const& phase : findings.phases) seconds += phase.seconds;
  findings.results.update({{"broken_episodes", static_cast<std::int64_t>(broken)},
                           {"generations", generations},
                           {"steps", static_cast<std::int64_t>(steps)},
                           {"steps_per_second", steps / seconds}});
}

run::Json scores_of(Verdict const& verdict) {
  Score const test(verdict.outcomes);
  return {{"best_fitness", verdict.best_fitness},
          {"test_fitness", test.mean},
          {"test_error", test.error},
          {"fall_rate", test.fall_rate},
          {"champion_generation", verdict.champion_generation}};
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
  if (setup.source.recording)
    return score + "held-out windows, where 1 is perfect and the training mean gets about 0.";
  return score + fmt::format("test episodes and falls in {:.0f}% of them.", 100 * test.fall_rate);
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

Verdict const& best_of(std::vector<Verdict> const& verdicts) {
  return *std::max_element(verdicts.begin(), verdicts.end(), [](auto const& a, auto const& b) {
    return a.best_fitness < b.best_fitness;
  });
}

// What a run has to show whether or not it has finished.
void add_champions(run::Findings& findings, Setup const& setup,
                   std::vector<Verdict> const& verdicts) {
  auto const add_policy = [&](int repeat, Verdict const& verdict) {
    findings.files[policy_file_name(repeat)] =
        [policy = with_labels(verdict.champion, setup.task().labels())](std::ostream& file) {
          file << policy_text(policy);
        };
  };
  add_policy(0, best_of(verdicts));
  bool const repeats = setup.config.repeats > 1;
  for (Verdict const& verdict : verdicts) {
    if (repeats) add_policy(static_cast<int>(verdict.seed - setup.config.seed) + 1, verdict);
    for (std::string const& warning : warnings_about(setup.config, verdict))
      findings.warnings.push_back(repeats ? fmt::format("Seed {}: {}", verdict.seed, warning)
                                          : warning);
  }
  findings.plots = {fitness_plot(setup.config.repeats)};
}

void present_one(run::Findings& findings, Setup const& setup, Verdict const& verdict,
                 io::Hdf5Writer& arrays) {
  findings.digest = write_arrays(setup, verdict, "", arrays);
  findings.results = scores_of(verdict);
  findings.headline = headline_of(setup, verdict.outcomes);
}

void present_repeats(run::Findings& findings, Setup const& setup,
                     std::vector<Verdict> const& verdicts, io::Hdf5Writer& arrays) {
  Digest digest;
  run::Json repeats = run::Json::array();
  for (Verdict const& verdict : verdicts) {
    std::size_t const number = repeats.size() + 1;
    std::string const prefix = fmt::format("repeat{}_", number);
    std::string const own = write_arrays(setup, verdict, prefix, arrays);
    digest.add(own.data(), own.size());
    arrays.write(
        {prefix + "history",
         {{"generation", verdict.history.rows()}, {"column", verdict.history.columns.size()}}},
        verdict.history.values);
    repeats.push_back(
        {{"seed", verdict.seed}, {"digest", own}, {"generations", verdict.history.rows()}});
    repeats.back().update(scores_of(verdict));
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
  findings.headline =
      fmt::format("The champions of {} seeds score {} ± {} in their tests (mean and 95% interval).",
                  verdicts.size(), score_text(test.mean), score_text(test.band, test.mean));
}

}  // namespace

run::Findings present(Setup const& setup, std::vector<Verdict> const& verdicts,
                      io::Hdf5Writer& arrays) {
  Verdict const& best = best_of(verdicts);
  neural::Policy const champion = with_labels(best.champion, setup.task().labels());
  run::Findings findings;
  if (verdicts.size() == 1) {
    present_one(findings, setup, best, arrays);
  } else {
    present_repeats(findings, setup, verdicts, arrays);
    findings.results["champion_seed"] = best.seed;
    findings.results["champion_generation"] = best.champion_generation;
  }
  std::vector<Outcome> tests;
  for (Verdict const& one : verdicts)
    tests.insert(tests.end(), one.outcomes.begin(), one.outcomes.end());
  findings.results["endings"] = ending_shares(setup.task().labels(), tests);
  findings.results["reward_terms"] = mean_reward_terms(setup.task().labels(), tests);
  findings.results["warnings"] = run::Json::array();
  add_champions(findings, setup, verdicts);
  add_totals(findings, verdicts);
  if (neural::Shape const& shape = champion.shape; shape.cell == neural::Cell::sparse) {
    auto const sources = champion.genome.begin() + shape.link_sources();
    findings.results["links"] = shape.links() - std::count(sources, sources + shape.links(), -1);
  }
  if (auto const& cells = best.elites.fitness; !cells.empty()) {
    findings.results["filled_cells"] = std::count_if(
        cells.begin(), cells.end(), [](double fitness) { return std::isfinite(fitness); });
    findings.plots.push_back({"Cells of the archive", "generation", {"filled_cells"}});
  }

  run::Json scene = replay_scene(setup, best);
  if (setup.source.recording) {
    scene["predictions"] = add_predictions(findings, *setup.source.recording, champion);
    findings.results["inputs"] = champion.input_names;
  } else {
    findings.plots.push_back({"Falls in training", "generation", {"training_fall_rate"}});
  }
  findings.script = replay_script();
  findings.scene = [scene = std::move(scene)] { return scene; };
  return findings;
}

void present_stop(Setup const& setup, std::vector<Verdict> const& verdicts,
                  run::Findings& findings) {
  Verdict const& best = best_of(verdicts);
  findings.headline = fmt::format(
      "the champion, from generation {}, scores {} in validation. It has not been tested.",
      best.champion_generation, score_text(best.best_fitness));
  add_champions(findings, setup, verdicts);
}

std::string policy_file_name(int repeat) {
  return repeat == 0 ? "policy.json" : fmt::format("policy-{}.json", repeat);
}

}  // namespace yoke::evolve
