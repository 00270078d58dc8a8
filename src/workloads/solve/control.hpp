#pragma once

#include <cfloat>
#include <cmath>

#include "yoke/core/portable.hpp"

namespace yoke::solve {

// Any but `running` is a latch, after which the kernels that are queued do nothing. The host
// answers the two that follow it with a restart from the true residual.
enum class Status { running, claimed, stalled, converged, diverged, breakdown };

struct Scalars {
  double alpha, beta, omega, rho;
};

// Whether one can divide by it.
YOKE_INLINE bool is_usable(double value) { return value != 0 && fabs(value) <= DBL_MAX; }

// What the device decides by. Only the last thread of a pass writes it.
struct Control {
  static constexpr int log_size = 256;
  static constexpr double hopeless = 1e10;  // A relative residual.

  Scalars scalars;
  double rhs_norm, tolerance;
  double true_residual;
  int iteration;
  int restarted;  // The iteration at the last restart.
  Status status;
  int owed;                    // The latching iteration has a pass still to come.
  double residuals[log_size];  // Iteration i's is at i % log_size.

  [[nodiscard]] YOKE_INLINE double relative(double squared) const {
    return sqrt(squared) / rhs_norm;
  }

  YOKE_INLINE void end_iteration(double squared, bool can_go_on) {
    double const residual = residuals[++iteration % log_size] = relative(squared);
    if (residual <= tolerance) {
      status = Status::claimed;
    } else if (!(residual <= hopeless)) {
      status = Status::diverged;
    } else if (!can_go_on) {
      status = Status::stalled;
    }
  }

  YOKE_INLINE void restart(double squared) {
    bool const stuck = status == Status::stalled && iteration == restarted;
    status = relative(squared) <= tolerance ? Status::converged
             : stuck                        ? Status::breakdown
                                            : Status::running;
    restarted = iteration;
    owed = 0;
  }
};

}  // namespace yoke::solve
