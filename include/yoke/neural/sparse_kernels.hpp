#pragma once

#include "yoke/core/kokkos.hpp"
#include "yoke/neural/sparse.hpp"

namespace yoke::neural {

// A sparse network whose values are a view of the caller's, and never leave the device.
class SparseKernel {
 public:
  // Compressed rows, as in Wiring. They are copied into the settings' layout.
  SparseKernel(Exec const& exec, DeviceVector<std::int64_t const> const& starts,
               DeviceVector<int const> const& sources, DeviceVector<float const> const& weights,
               SparseSettings const& settings = {});

  // Rounds the values to the settings' type, and steps them in place. It waits for `exec`, and
  // returns when the steps are done.
  void advance(Exec const& exec, DeviceVector<float> const& values /* (neuron, member) */,
               int steps = 1) const;

 private:
  std::function<void(DeviceVector<float> const&, int)> advance_;
};

}  // namespace yoke::neural
