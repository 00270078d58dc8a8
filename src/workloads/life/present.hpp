#pragma once

#include "chronicle.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::life {

constexpr int steps_in_frame = 2;

// The findings refer to the first two arguments.
run::Findings present(Config const& config, Chronicle const& past, World& world,
                      io::Hdf5Writer& arrays);

// From the chronicle of their sums, each one's results, and the first one's findings.
run::Findings present_islands(Config const& config, Chronicle const& past, int step,
                              run::Json const& islands, run::Findings const& first);

// The frames, for the report's player.
run::Json scene(Config const& config, Chronicle const& past);

}  // namespace yoke::life
