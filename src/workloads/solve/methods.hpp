#pragma once

#include "matrix.hpp"
#include "pass.hpp"

namespace yoke::solve {

// In the notation of the textbooks. Those that a method does without are null.
struct Vectors {
  double *b, *x, *r, *p;
  double* v;        // A p; also spare between iterations.
  double* inverse;  // Of the diagonal.
  double *shadow, *t;
  double *y, *z;  // p and r after the preconditioner, or else themselves.
};

// A method's state on the device, and its kernels. Only the calls that return a value wait.
class Iteration {
 public:
  Iteration(Exec const& exec, System const& system, Settings const& settings);

  void queue_one() const;

  // Ends the run if the true residual allows it, and otherwise goes on from that.
  [[nodiscard]] Control restart() const;

  [[nodiscard]] double true_residual() const;
  [[nodiscard]] std::vector<double> solution() const;

  void save(io::Hdf5Writer& checkpoint) const;
  [[nodiscard]] Control load(io::Hdf5Reader const& checkpoint) const;

  [[nodiscard]] Product product() const { return matrix_.product(); }
  [[nodiscard]] Passes const& passes() const { return passes_; }
  [[nodiscard]] double const* x() const { return vectors_.x; }

 private:
  void lay_out_vectors(System const& system, Settings const& settings);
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
};

}  // namespace yoke::solve
