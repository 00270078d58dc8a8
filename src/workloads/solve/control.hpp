#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "transfer/device.hpp"
#include "yoke/core/portable.hpp"
#include "yoke/workloads/solve.hpp"

namespace yoke::solve {

// Any status but `running` is a latch: once it is set, the kernels already queued do nothing. After
// `claimed` (the method's estimate met its target) or `stalled` (it cannot take another step), the
// host restarts from the true residual. Checkpoints store the numbers, so keep the order.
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

// A residual's norm, both as it is and with each row divided by that row's largest entry in A.
struct Norms {
  [[nodiscard]] YOKE_INLINE double larger() const { return plain > scaled ? plain : scaled; }
  [[nodiscard]] YOKE_INLINE double smaller() const { return plain < scaled ? plain : scaled; }

  double plain, scaled;
};

YOKE_INLINE bool meets(Norms norms, double bound) {
  return norms.plain <= bound && norms.scaled <= bound;
}

// Whether the value is finite and not zero, and so safe to divide by.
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

// The solver's scalar state, on the device. Only the thread that finishes a pass writes it.
struct Control {
  static constexpr int log_size = 256;

  Scalars scalars;
  Norms rhs_norms;
  Norms measured;  // The latest true residual, relative to b.
  double tolerance;
  double hopeless;  // A relative residual above this has diverged.
  double aim;     // The goal, at most `tolerance`. A run that only meets `tolerance` converges too.
  double target;  // The bound at which the method's own estimate claims convergence.
  int iteration;
  int restarted;  // The iteration at the last restart.
  int restarts;   // Counts only the restarts that should have found a lower true residual.
  int patience;   // Iterations without a lower estimate that end the run; 0 for no limit.
  Status status;
  int owed;                                  // The iteration that latched still has a pass to run.
  BestResidual lowest_estimate;              // Its time is in iterations.
  BestResidual lowest_plain, lowest_scaled;  // True residuals; their times are in restarts.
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

  // Decides on the host, from `measured`, whether to go on after a restart. A method that
  // `minimises` the scaled residual, as GMRES does, has no estimate of the plain one.
  void restart(bool minimises) {
    bool const claimed = status == Status::claimed;
    if (minimises || claimed) {
      lowest_plain.add(measured.plain, ++restarts);
      lowest_scaled.add(measured.scaled, restarts);
    }
    int const idle = restarts - std::max(lowest_plain.time, lowest_scaled.time);
    int const tries = minimises ? 3 : 10;  // Near the rounding floor, a later try may succeed.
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

// The layout of one pipeline slot: the Control after a batch of iterations, then their frames.
struct BufferLayout {
  static constexpr std::size_t header_bytes = 4096;
  static_assert(sizeof(Control) <= header_bytes);

  BufferLayout(System const& system, Settings const& settings)
      : frame_bytes(settings.saving.frame_bytes(system)) {
    if (!settings.overlap) return;
    bool const on_host = transfer::device_shares_host_memory();
    auto const iterations_over = [&](std::int64_t entries) {
      return static_cast<int>(std::clamp<std::int64_t>(entries / (system.entries() + system.rows()),
                                                       1, Control::log_size));
    };
    // A batch is some milliseconds of work, or as long as a frame takes to write. A batch without a
    // frame takes a slot too, so shorter ones would fill the ring behind a single write.
    std::int64_t const entries_a_byte = on_host ? 8 : 256;
    int const over_a_write =
        iterations_over(entries_a_byte * static_cast<std::int64_t>(frame_bytes));
    iterations = std::max(iterations_over(on_host ? 1 << 23 : 1 << 27),
                          std::min(over_a_write, settings.saving.every));
    // A cycle is dozens of kernels, all of which are still launched after the end.
    if (settings.multigrid) iterations = std::min(iterations, 2);
    constexpr std::size_t transfer_bytes = 4 << 20;  // Enough to reach the bus's full bandwidth.
    if (frame_bytes > 0)
      frames =
          static_cast<int>(std::clamp<std::size_t>(transfer_bytes / frame_bytes, 1, iterations));
  }

  [[nodiscard]] std::size_t bytes(int with_frames) const {
    return header_bytes + with_frames * frame_bytes;
  }

  std::size_t frame_bytes;
  int iterations = 1;  // The most iterations in one batch.
  int frames = 1;      // The most frames in one batch.
};

}  // namespace yoke::solve
