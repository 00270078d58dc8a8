#pragma once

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

}  // namespace yoke::evolve
