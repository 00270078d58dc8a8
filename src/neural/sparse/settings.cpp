#include <algorithm>

#include "yoke/neural/sparse.hpp"

namespace yoke::neural {

int SparseSettings::value_bytes() const {
  return values == Values::float32 ? 4 : (values == Values::int16 ? 2 : 1);
}

int SparseSettings::most_value_bits() const {
  return values == Values::float32 ? 0 : 8 * value_bytes() - 2;
}

Scales choose_scales(SparseSettings const& settings, float largest_weight) {
  if (settings.values == Values::float32) return {};
  Scales scales{settings.value_bits, Scales::most_weight_bits};
  if (scales.value_bits == SparseSettings::automatic) {
    bool const bounded =
        settings.activation == Activation::tanh || settings.activation == Activation::threshold;
    scales.value_bits = bounded ? settings.most_value_bits() : 4 * settings.value_bytes();
  }
  double const highest = std::ldexp(1, 8 * settings.value_bytes() - 1) - 1;
  while (scales.weight_bits > Scales::least_weight_bits &&
         std::ldexp(double{largest_weight}, scales.weight_bits) > highest) {
    --scales.weight_bits;
  }
  return scales;
}

}  // namespace yoke::neural
