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

// Adds what a run has to show when it has stopped, and so has no test.
void add_stopped_results(Setup const& setup, std::vector<RunResult> const& results,
                         run::Findings& findings);

// Names the file of the best champion for 0, and otherwise that of the numbered repeat.
std::string policy_file_name(int repeat);

// These say what lies behind a test's mean score: the share of the episodes that ended in each way,
// the mean of each reward term, and why a reader should not take the score at its face value.
run::Json ending_shares(physics::Labels const& labels, std::vector<Outcome> const& outcomes);
run::Json mean_reward_terms(physics::Labels const& labels, std::vector<Outcome> const& outcomes);
std::vector<std::string> warnings_about(Setup const& setup, RunResult const& result);

// Returns the batched engine's score less Box2D's, over the test episodes.
evolution::Estimate engine_gap(RunResult const& result);

// Plays the median test episode and some elites again, on this rank, for the report's films.
run::Json replay_scene(Setup const& setup, RunResult const& result);

// Runs the policy through the whole recording as `yoke drive` would, with a reset at each gap. Adds
// predictions.csv, test_rmse and the baseline's error, all of the held-out rows, and returns curves
// for the report.
run::Json add_predictions(run::Findings& findings, engines::Recording const& recording,
                          neural::Policy const& policy);

// Returns the workload that ends in those results. Its step is a generation of one of its seeds.
std::unique_ptr<run::Workload> make_workload(Setup const& setup, run::Ranks const& ranks);

}  // namespace yoke::evolve
