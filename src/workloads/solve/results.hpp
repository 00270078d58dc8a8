#pragma once

#include "config.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::solve {

// What a run gathers on the host.
struct Record {
  io::Table history = {{{"iteration"}, {"residual"}}, {}};
  std::vector<double> statistics;  // (frame, statistic)
  transfer::StageTimes times;
  double loop_seconds = 0;  // From the first iteration to the last frame on the disk.
};

// Returns the solver's reason, or `singular` if a singularity found beforehand explains the end.
Reason reason_of(Config const& config, Solver const& solver);

// Returns why the run failed and what to do about it, or an empty string if it converged.
std::string failure_of(Config const& config, Solver& solver);

run::Findings write_results(Config const& config, Record const& record, Solver& solver,
                            io::Hdf5Writer& arrays);

}  // namespace yoke::solve
