#pragma once

#include "evolution/score.hpp"
#include "settings.hpp"
#include "yoke/evolution/evolution.hpp"
#include "yoke/run/workload.hpp"

namespace yoke::evolve {

using evolution::Outcome;
using evolution::RunResult;

// Writes the arrays of results.h5, and returns the rest of what the run's folder shows.
run::Findings write_results(Setup const& setup, std::vector<evolution::Evolution> const& seeds,
                            std::vector<RunResult> const& results, io::Hdf5Writer& arrays);

// Adds what a run has to show before its test, with a film that takes up to so many seconds to
// make.
void add_progress(Setup const& setup, std::vector<RunResult> const& results, double seconds,
                  run::Findings& findings);

// Names the file of the best champion for 0, and otherwise that of the numbered repeat.
std::string policy_file_name(int repeat);

// These say what lies behind a test's mean score: the share of the episodes that ended in each way,
// the mean of each reward term, and why a reader should not take the score at its face value.
run::Json ending_shares(physics::Labels const& labels, std::vector<Outcome> const& outcomes);
run::Json mean_reward_terms(physics::Labels const& labels, std::vector<Outcome> const& outcomes);
std::vector<std::string> warnings_about(Setup const& setup, RunResult const& result);

// Returns the batched engine's score less Box2D's, over the test episodes.
Estimate engine_gap(RunResult const& result);

// Says in a sentence how a test episode went.
std::string story_of(physics::Labels const& labels, std::uint32_t number, Outcome const& outcome);

// These play episodes again, on this rank, for the report's films: three of the test and some
// elites', or the start of a validation episode. The script shows them.
run::Json final_scene(Setup const& setup, RunResult const& result);
run::Json progress_scene(Setup const& setup, RunResult const& result, double seconds);
std::string scene_script();

// Runs the policy through the whole recording as `yoke drive` would, with a reset at each gap. Adds
// predictions.csv, test_rmse and the baseline's error, all of the held-out rows, and returns curves
// for the report.
run::Json add_predictions(run::Findings& findings, engines::Recording const& recording,
                          neural::Policy const& policy);

// Returns the workload that ends in those results. Its step is a generation of one of its seeds.
std::unique_ptr<run::Workload> make_workload(Setup const& setup, run::Ranks const& ranks);

}  // namespace yoke::evolve
