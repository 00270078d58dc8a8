#pragma once

#include <functional>
#include <vector>

#include "pass.hpp"

namespace yoke::solve {

// Finds exact quantiles by radix selection on the device, a byte at a time, without sorting or
// moving the values. Between two ranks it interpolates linearly, as NumPy does.
class Quantiles {
 public:
  Quantiles(Exec const& exec, int size, std::vector<double> const& shares);

  // Queues kernels that set out[i] to the quantile for shares[i]. It does not wait.
  void select(Exec const& exec, double const* values, double* out) const;

  // An order statistic that is being selected.
  struct Target {
    std::uint64_t prefix;  // The leading bytes of its key that are known so far.
    int rank;              // Its rank among the values with that prefix.
  };

  struct Blend {
    int lower, upper;  // The two targets between which a quantile is interpolated.
    double weight;     // The weight of the upper one.
  };

 private:
  int size_;
  DeviceMatrix<Target> targets_;  // (bytes known, target), by rising rank.
  DeviceVector<Blend> blends_;
  DeviceMatrix<int> counts_;      // (byte, target of a group and digit)
  DeviceVector<int> live_until_;  // (chunk): the last byte at which it may still hold a target.
};

// Queues the kernels that turn x into a frame in device memory.
using Framer = std::function<void(void* frame)>;

Framer make_framer(Exec const& exec, System const& system, Saving const& saving,
                   Passes const& passes, double const* x);

}  // namespace yoke::solve
