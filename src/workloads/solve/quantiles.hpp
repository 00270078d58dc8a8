#pragma once

#include <vector>

#include "yoke/core/kokkos.hpp"

namespace yoke::solve {

// Exact quantiles, selected on the device a byte at a time, without sorting or moving the values.
// Between two ranks they are linear, as NumPy's are.
class Quantiles {
 public:
  Quantiles(Exec const& exec, int size, std::vector<double> const& shares);

  // Sets out[i] for shares[i]. It does not wait.
  void select(Exec const& exec, double const* values, double* out) const;

  // What is known of the value of some rank.
  struct Target {
    std::uint64_t prefix;  // Its first bytes.
    int rank;              // Among the values that begin so.
  };

  struct Blend {
    int lower, upper;  // Targets.
    double weight;     // Of the upper.
  };

 private:
  int size_;
  DeviceMatrix<Target> targets_;  // (bytes known, target), by rising rank.
  DeviceVector<Blend> blends_;
  DeviceMatrix<int> counts_;      // (byte, target of a group and digit)
  DeviceVector<int> live_until_;  // The byte up to which a chunk may hold a target.
};

}  // namespace yoke::solve
