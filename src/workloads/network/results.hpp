#pragma once

#include "config.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::network {

enum HistoryColumn { step_column = 0, magnitude_column = 2, saturated_column = 5 };

// The error of integer arithmetic against float, for the first member of the batch.
struct FloatCheck {
  std::int64_t steps = 0;     // The step at which the states are compared.
  double relative_error = 0;  // The norm of their difference, over the larger of their norms.
  double largest_error = 0;
  double seconds = 0;
};

// Reruns the first Config::check_steps steps in float. `state` is the run's final state, as
// (neuron, member). Throws Interrupted after a request to stop.
FloatCheck check_against_float(Config const& config, std::vector<float> const& state);

struct Outcome {
  neural::SparseFacts facts;
  std::vector<float> state;    // (neuron, member)
  std::vector<float> outputs;  // (step, output, member)
  std::optional<FloatCheck> check;
  double building_seconds = 0;
  double stepping_seconds = 0;
};

// Writes the arrays and returns the findings, which `config` and `outcome` must outlive.
run::Findings write_results(Config const& config, Outcome const& outcome, io::Table const& history,
                            io::Hdf5Writer& arrays);

}  // namespace yoke::network
