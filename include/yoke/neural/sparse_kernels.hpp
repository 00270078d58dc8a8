#pragma once

#include "yoke/core/kokkos.hpp"
#include "yoke/neural/sparse.hpp"

namespace yoke::neural {

// A sparse network that steps values in the caller's view, so that they never leave the device.
class SparseKernel {
 public:
  // Copies CSR arrays, as in Wiring, into the settings' layout. It throws as make_network() does.
  SparseKernel(Exec const& exec, DeviceVector<std::int64_t const> const& starts,
               DeviceVector<int const> const& sources, DeviceVector<float const> const& weights,
               SparseSettings const& settings = {});

  // Rounds the values to the settings' type and steps them in place. It waits for `exec` first, and
  // returns when the steps are done. Throws std::invalid_argument if `values` has the wrong size.
  void advance(Exec const& exec, DeviceVector<float> const& values /* (neuron, member) */,
               int steps = 1) const;

 private:
  std::function<void(DeviceVector<float> const&, int)> advance_;
};

}  // namespace yoke::neural
