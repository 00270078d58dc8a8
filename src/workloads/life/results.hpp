#pragma once

#include "history.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::life {

constexpr int steps_in_frame = 2;

// The findings refer to the first two arguments.
run::Findings write_results(Config const& config, History const& history, World& world,
                            io::Hdf5Writer& arrays);

// From the chronicle of their sums, each one's results, and the first one's findings.
run::Findings write_island_results(Config const& config, History const& history, int step,
                                   run::Json const& islands, run::Findings const& first);

// The frames, for the report's player.
run::Json scene(Config const& config, History const& history);

}  // namespace yoke::life
