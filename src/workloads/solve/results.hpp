#pragma once

#include "series.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::solve {

// What a run gathers on the host.
struct Record {
  io::Table history = {{{"iteration"}, {"residual"}}, {}};
  std::vector<double> statistics;  // (frame, statistic)
  transfer::StageTimes times;
  double loop_seconds = 0;  // From the first iteration to the last frame on the disk.
};

run::Findings write_results(Config const& config, Record const& record, Series const& series,
                            io::Hdf5Writer& arrays);

}  // namespace yoke::solve
