#pragma once

#include "engines/recorded/recording.hpp"
#include "yoke/neural/policy.hpp"
#include "yoke/run/workload.hpp"

namespace yoke::evolve {

// Runs the policy through the whole recording as `yoke drive` would, with a reset at each gap. Adds
// predictions.csv and test_rmse, both of the held-out rows, and returns curves for the report.
run::Json add_predictions(run::Findings& findings, engines::Recording const& recording,
                          neural::Policy const& policy);

}  // namespace yoke::evolve
