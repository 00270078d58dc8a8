#pragma once

#include <functional>

#include "pieces.hpp"
#include "step.hpp"
#include "yoke/neural/sparse.hpp"

namespace yoke::neural {

// The connections in one layout, with its kernels.
template <class Value>
struct Stepper {
  Layout layout;
  double bytes;
  std::function<void(Exec const&, Step<Value> const& first, int steps)> queue;
};

// Chooses the layout, and fills it.
template <class Value>
Stepper<Value> make_stepper(Exec const& exec, WiringStats const& stats, Pieces const& wiring,
                            SparseSettings const& settings, Arithmetic<Value> const& arithmetic);

}  // namespace yoke::neural
