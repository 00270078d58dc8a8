#pragma once

#include <climits>
#include <optional>

#include "gmres.hpp"

namespace yoke::solve {

// The work vectors, under their textbook names. Those that the method does not use are null.
struct Vectors {
  double *b, *x, *r, *p;
  double* v;        // A p; also scratch space between iterations.
  double* inverse;  // The reciprocals of A's diagonal.
  double* weights;  // The row scaling, if the rows differ in magnitude.
  double *shadow, *t;
  double *y, *z;   // Preconditioned p and r, or aliases of p and r.
  double* cycled;  // What a multigrid cycle gives `gmres`.
};

// A method's device state and kernels. Only the calls that return a value wait for the device.
class Iteration {
 public:
  Iteration(Exec const& exec, System const& system, Settings const& settings);

  // Sets b and the first guess, for a run that respond() then starts.
  void select(System const& system, int side);

  // Queues one iteration. `step` counts from the last restart, which is due after cycle() steps.
  void queue_one(int step) const;
  [[nodiscard]] int cycle() const { return gmres_ ? gmres_->length() : INT_MAX; }

  // Brings x up to date after `steps` steps of a cycle. Only `gmres` lets x lag.
  void update_solution(int steps) const;

  // Starts the run, or handles a latched status. Afterwards it is `running`, or the run has ended.
  [[nodiscard]] Control respond();

  [[nodiscard]] Norms true_residual() const;
  [[nodiscard]] std::vector<double> solution() const;

  void save(io::Hdf5Writer& checkpoint) const;
  [[nodiscard]] Control load(io::Hdf5Reader const& checkpoint);

  [[nodiscard]] Method method() const { return method_; }
  [[nodiscard]] int patience() const;
  [[nodiscard]] Product product() const { return matrix_.product(); }
  [[nodiscard]] Passes const& passes() const { return passes_; }
  [[nodiscard]] double const* x() const { return vectors_.x; }

 private:
  void lay_out_vectors(System const& system, Settings const& settings, bool weighted);
  void use_gmres();
  void set_first_guess() const;
  void precondition(double const* in, double* out) const;
  [[nodiscard]] Control restart() const;
  [[nodiscard]] Control diagnose(Control now) const;
  [[nodiscard]] Control fall_back(Control now);
  void replay_cycle(Control now) const;
  void set(Control const& now) const { to_device(exec_, control_, {now}); }
  [[nodiscard]] DeviceVector<double> view(double* vector) const;
  [[nodiscard]] std::vector<std::pair<char const*, double*>> saved_vectors() const;
  [[nodiscard]] Control control() const { return to_host(exec_, control_)[0]; }

  Exec exec_;
  Method method_;
  DeviceOperator matrix_;
  DeviceVector<Control> control_;
  DeviceVector<double> partials_;
  DeviceVector<int> finished_;
  bool turned_ = false;
  Passes passes_;
  DeviceVector<double> memory_;  // One allocation holds all the vectors.
  Vectors vectors_ = {};
  std::optional<Multigrid> multigrid_;
  double tolerance_;
  std::vector<double> weights_;
  std::vector<double> first_guess_;  // Empty for 0.
  int restart_length_;
  std::vector<double> column_weights_;  // Not empty only while `gmres` may yet start.
  std::optional<Gmres> gmres_;
};

}  // namespace yoke::solve
