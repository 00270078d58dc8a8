#pragma once

#include <climits>
#include <optional>

#include "gmres.hpp"

namespace yoke::solve {

// In the notation of the textbooks. Those that a method does without are null.
struct Vectors {
  double *b, *x, *r, *p;
  double* v;        // A p; also spare between iterations.
  double* inverse;  // Of the diagonal.
  double* weights;  // Of the rows, if they are uneven.
  double *shadow, *t;
  double *y, *z;  // p and r after the preconditioner, or else themselves.
};

// A method's state on the device, and its kernels. Only the calls that return a value wait.
class Iteration {
 public:
  Iteration(Exec const& exec, System const& system, Settings const& settings);

  // `step` counts from the last restart, of which there must be one after cycle() steps.
  void queue_one(int step) const;
  [[nodiscard]] int cycle() const { return gmres_ ? gmres_->length() : INT_MAX; }

  // Makes x current after so many steps. Only `gmres` leaves it behind.
  void update_solution(int steps) const;

  // Starts the run, or answers a latch. The status is then `running`, or the run has ended.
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
  [[nodiscard]] Control restart() const;
  [[nodiscard]] Control diagnose(Control now) const;
  [[nodiscard]] Control fall_back(Control now);
  void replay_cycle(Control now) const;
  void set(Control const& now) const { to_device(exec_, control_, {now}); }
  [[nodiscard]] DeviceVector<double> view(double* vector) const;
  [[nodiscard]] std::vector<std::pair<char const*, double*>> lasting_vectors() const;
  [[nodiscard]] Control control() const { return to_host(exec_, control_)[0]; }

  Exec exec_;
  Method method_;
  DeviceOperator matrix_;
  DeviceVector<Control> control_;
  DeviceVector<double> partials_;
  DeviceVector<int> finished_;
  bool turned_ = false;
  Passes passes_;
  DeviceVector<double> memory_;  // Of all vectors.
  Vectors vectors_ = {};
  int restart_length_;
  std::vector<double> column_weights_;  // While `gmres` is yet to start.
  std::optional<Gmres> gmres_;
};

}  // namespace yoke::solve
