#pragma once

#include "config.hpp"

namespace yoke::network {

// What integers have cost the first member of the batch.
struct FloatCheck {
  std::int64_t steps = 0;     // After which the states are compared.
  double relative_error = 0;  // The norm of their difference, over the larger of their norms.
  double largest_error = 0;
  double seconds = 0;
};

// Runs the first Config::check_steps again, in floats. `state` is the run's last: (neuron, member).
// Throws Interrupted after a request to stop.
FloatCheck check_against_float(Config const& config, std::vector<float> const& state);

}  // namespace yoke::network
