#pragma once

#include "core/phase_clock.hpp"
#include "yoke/core/kokkos.hpp"
#include "yoke/neural/link.hpp"

namespace yoke::neural {

// A pool of small sparse networks, whose sizes and wiring other kernels may change between steps. A
// neuron computes the same as one in an int16, tanh SparseNetwork at these scales.
struct Brains {
  static constexpr int inputs = 32;
  static constexpr int max_neurons = 4096;
  static constexpr int max_fan_in = 32;  // So that a sum fits 32 bits.
  static constexpr int value_bits = 11;
  static constexpr int one = 1 << value_bits;

  // All views start at zero. link_room is `fan_in` padded to a multiple of 4, `values` rows to 2.
  Brains(Exec const& exec, int brains, int most_neurons, int fan_in);

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Link& link(int brain, int neuron, int input) const {
    return links(brain, neuron * link_room + input);
  }

  int link_room;
  DeviceVector<int> sizes;            // Each brain's neuron count; 0 marks an empty slot.
  DeviceMatrix<int> fed;              // (brain, input), from -one to one. A step clears them.
  DeviceMatrix<Link> links;           // A source must be an input or one of the brain's neurons.
  DeviceMatrix<std::int16_t> values;  // (brain, neuron)
};

// Queues one step of every brain. It does not wait, and a transfer::Graph may record it.
void forward(Exec const& exec, Brains const& brains, PhaseStart start = {});

}  // namespace yoke::neural
