#pragma once

#include "yoke/core/kokkos.hpp"

namespace yoke::neural {

// Running statistics of observations. Networks see (observation - mean) * scale.
struct Normaliser {
  // Starts as the identity.
  Normaliser(Exec const& exec, int inputs);

  DeviceMatrix<double> totals;  // (count | sum | sum of squares, input)
  DeviceVector<float> mean;
  DeviceVector<float> scale;
};

// Adds episodes' tallies, in episode order, and renews mean and scale. A tally holds each input's
// sum and then each one's sum of squares. Episodes of no steps are left out.
void absorb(Exec const& exec, Normaliser const& normaliser,
            DeviceMatrix<double const> const& tallies /* (episode, 2 * input) */,
            DeviceVector<int const> const& steps /* (episode) */, double variance_floor);

void copy(Exec const& exec, Normaliser const& to, Normaliser const& from);

}  // namespace yoke::neural
