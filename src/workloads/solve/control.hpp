#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "yoke/core/portable.hpp"

namespace yoke::solve {

// Any but `running` is a latch, after which the kernels that are queued do nothing. The host
// answers the two that follow it with a restart from the true residual. Checkpoints hold the
// numbers.
enum class Status {
  running,
  claimed,
  stalled,
  converged,
  diverged,
  breakdown,
  stagnated,
  rounding,
  singular
};

struct Scalars {
  double alpha, beta, omega, rho;
};

// Of a residual as it is, and with each row divided by that row's largest entry in A.
struct Norms {
  [[nodiscard]] YOKE_INLINE double larger() const { return plain > scaled ? plain : scaled; }
  [[nodiscard]] YOKE_INLINE double smaller() const { return plain < scaled ? plain : scaled; }

  double plain, scaled;
};

YOKE_INLINE bool meets(Norms norms, double bound) {
  return norms.plain <= bound && norms.scaled <= bound;
}

// Whether one can divide by it.
YOKE_INLINE bool is_usable(double value) { return value != 0 && fabs(value) <= DBL_MAX; }

// The lowest of a series of residuals, and when it came.
struct BestResidual {
  YOKE_INLINE void add(double residual, int now) {
    constexpr double progress = 0.999;
    if (!(residual < progress * value)) return;
    value = residual;
    time = now;
  }

  double value;
  int time;
};

// What the device decides by. Only the last thread of a pass writes it.
struct Control {
  static constexpr int log_size = 256;
  static constexpr double hopeless = 1e10;  // A relative residual.

  Scalars scalars;
  Norms rhs_norms;
  Norms measured;  // The latest true residual, relative to b.
  double tolerance;
  double aim;     // At most the tolerance. A run that can reach no more than that has converged.
  double target;  // For the method's own estimate.
  int iteration;
  int restarted;  // The iteration at the last restart.
  int restarts;   // Only those that should have found a lower true residual.
  int patience;   // Iterations without a lower estimate that end the run; 0: no such end.
  Status status;
  int owed;                                  // The latching iteration has a pass still to come.
  BestResidual lowest_estimate;              // By iterations.
  BestResidual lowest_plain, lowest_scaled;  // True residuals, by restarts.
  double residuals[log_size];                // Iteration i's is at i % log_size.

  [[nodiscard]] YOKE_INLINE Norms relative(Norms squared) const {
    return {sqrt(squared.plain) / rhs_norms.plain, sqrt(squared.scaled) / rhs_norms.scaled};
  }

  YOKE_INLINE void end_iteration(Norms estimate, bool can_go_on) {
    double const residual = residuals[++iteration % log_size] = estimate.larger();
    lowest_estimate.add(residual, iteration);
    if (meets(estimate, target)) {
      status = Status::claimed;
    } else if (!(estimate.smaller() <= hopeless && residual <= DBL_MAX)) {
      status = Status::diverged;
    } else if (patience > 0 && iteration - lowest_estimate.time > patience) {
      status = Status::stagnated;
    } else if (!can_go_on) {
      status = Status::stalled;
    }
  }

  // On the host, from `measured`. A method that `minimises` the scaled residual estimates no other.
  void restart(bool minimises) {
    bool const claimed = status == Status::claimed;
    if (minimises || claimed) {
      lowest_plain.add(measured.plain, ++restarts);
      lowest_scaled.add(measured.scaled, restarts);
    }
    int const idle = restarts - std::max(lowest_plain.time, lowest_scaled.time);
    int const tries = minimises ? 3 : 10;  // Near rounding's floor, a later one may be lucky.
    bool const stuck = status == Status::stalled && iteration == restarted;
    if (meets(measured, claimed || stuck ? tolerance : aim)) {
      status = Status::converged;
    } else if (stuck) {
      status = Status::breakdown;
    } else {
      status = idle < tries ? Status::running : Status::stagnated;
    }
    // The two norms do not fall in step, so a claim that has failed calls for a wide margin.
    bool const plain_lags = minimises && measured.plain > measured.scaled;
    target = aim * (plain_lags ? measured.scaled / measured.plain / (claimed ? 100 : 2) : 1);
    restarted = iteration;
    owed = 0;
  }
};

}  // namespace yoke::solve
