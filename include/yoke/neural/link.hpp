#pragma once

#include <cstdint>

namespace yoke::neural {

// One input of a brain's neuron. With a weight of 0 there is no link.
struct alignas(4) Link {
  static constexpr int weight_bits = 12;

  std::uint16_t source;  // The brain's inputs come first, and then its neurons.
  std::int16_t weight;
};

}  // namespace yoke::neural
