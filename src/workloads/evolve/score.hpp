#pragma once

#include <cmath>

#include "rollout.hpp"

namespace yoke::evolve {

// What a stretch of outcomes comes to. Sums run in the order of the trials.
struct Score {
  Score(Outcome const* first, int count) {
    double sum = 0;
    int falls = 0;
    for (int i = 0; i < count; ++i) {
      sum += first[i].reward;
      steps += first[i].steps;
      falls += first[i].ending == physics::Ending::fell ? 1 : 0;
      broken += first[i].ending == physics::Ending::broken ? 1 : 0;
    }
    mean = sum / count;
    fall_rate = 1.0 * falls / count;
    double squares = 0;
    for (int i = 0; i < count; ++i) squares += (first[i].reward - mean) * (first[i].reward - mean);
    if (count > 1) error = std::sqrt(squares / (count - 1) / count);
  }

  explicit Score(std::vector<Outcome> const& outcomes)
      : Score(outcomes.data(), static_cast<int>(outcomes.size())) {}

  double mean = 0;
  double error = 0;  // The standard error of the mean.
  double fall_rate = 0;
  double steps = 0;
  int broken = 0;
};

}  // namespace yoke::evolve
