#pragma once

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

// Whether one can divide by it.
YOKE_INLINE bool is_usable(double value) { return value != 0 && fabs(value) <= DBL_MAX; }

// The lowest of a series of residuals, and when it came.
struct Lowest {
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
  double target;  // For the method's own estimate.
  int iteration;
  int restarted;  // The iteration at the last restart.
  int restarts;   // Only those that should have found a lower true residual.
  int patience;   // Iterations without a lower estimate that end the run; 0: no such end.
  Status status;
  int owed;                    // The latching iteration has a pass still to come.
  Lowest lowest_estimate;      // By iterations.
  Lowest lowest_true;          // By restarts.
  double residuals[log_size];  // Iteration i's is at i % log_size.

  [[nodiscard]] YOKE_INLINE Norms relative(Norms squared) const {
    return {sqrt(squared.plain) / rhs_norms.plain, sqrt(squared.scaled) / rhs_norms.scaled};
  }

  YOKE_INLINE void end_iteration(Norms estimate, bool can_go_on) {
    double const residual = residuals[++iteration % log_size] = estimate.larger();
    lowest_estimate.add(residual, iteration);
    if (estimate.plain <= target && estimate.scaled <= target) {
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
    if (minimises || status == Status::claimed)
      lowest_true.add(minimises ? measured.scaled : measured.larger(), ++restarts);
    int const tries = minimises ? 3 : 10;  // Near rounding's floor, a later one may be lucky.
    if (measured.plain <= tolerance && measured.scaled <= tolerance) {
      status = Status::converged;
    } else if (status == Status::stalled && iteration == restarted) {
      status = Status::breakdown;
    } else {
      status = restarts - lowest_true.time < tries ? Status::running : Status::stagnated;
    }
    bool const plain_lags = minimises && measured.plain > measured.scaled;
    target = plain_lags ? tolerance * measured.scaled / measured.plain / 2 : tolerance;
    restarted = iteration;
    owed = 0;
  }
};

}  // namespace yoke::solve
