#pragma once

#include "yoke/workloads/tasep.hpp"

namespace yoke::tasep {

struct Durations {
  double warmup, time;
};

// With which every point should be stationary, whatever that costs. Like the next function, it
// does not read the model's own warm-up and time.
Durations sufficient_durations(Model const& model);

// The same, cut to about ten seconds of one core.
Durations default_durations(Model const& model);

}  // namespace yoke::tasep
