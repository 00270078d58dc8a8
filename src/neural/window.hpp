#pragma once

#include "yoke/core/portable.hpp"

namespace yoke::neural {

// A network reads the rows [first, end) of a series, from an empty state. Those from `scored` on
// count.
struct Window {
  int first, scored, end;
};

YOKE_INLINE double squared_error(float const* action, float const* target, float const* weight,
                                 int outputs) {
  double sum = 0;
  for (int i = 0; i < outputs; ++i) {
    double const miss = action[i] - target[i];
    sum += weight[i] * (miss * miss);
  }
  return sum;
}

}  // namespace yoke::neural
