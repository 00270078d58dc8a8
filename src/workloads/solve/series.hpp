#pragma once

#include "config.hpp"

namespace yoke::solve {

// How the solve of one right-hand side ended.
struct Outcome {
  Reason reason;
  int iterations;
  double residual, scaled_residual;
};

// Solves the system's right-hand sides in turn, with one matrix and one preconditioner. It goes on
// after a failure, but stops at one that reaches the limit on iterations, so that a resume can
// continue from there. `config` must outlive it.
class Series {
 public:
  Series(Config const& config, FrameSink sink = {});

  [[nodiscard]] bool done() const;
  [[nodiscard]] bool overshot() const;
  void advance();

  [[nodiscard]] Solver& solver() const { return *solver_; }
  [[nodiscard]] std::int64_t iterations() const;  // Over all right-hand sides.
  [[nodiscard]] double setup_seconds() const { return setup_seconds_; }

  // These need a flush() of the solver. A right-hand side that was not reached has NaN for its
  // solution, and no outcome.
  [[nodiscard]] std::vector<Outcome> outcomes() const;
  [[nodiscard]] std::vector<double> solutions() const;  // (right-hand side, row)
  [[nodiscard]] std::string failure() const;            // Empty if all have converged.
  void save(io::Hdf5Writer& checkpoint) const;
  void load(io::Hdf5Reader const& checkpoint);

 private:
  [[nodiscard]] Outcome outcome() const;
  [[nodiscard]] std::string current_failure() const;

  Config const& config_;
  std::unique_ptr<Solver> solver_;
  double setup_seconds_;
  std::vector<Outcome> finished_;
  std::vector<double> solutions_;  // Of the finished ones.
  std::string first_failure_;
};

// Returns the first reason that is not `converged`, the sum of the iterations, and the worst
// residuals.
Outcome combined(std::vector<Outcome> const& outcomes);

}  // namespace yoke::solve
