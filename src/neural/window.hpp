#pragma once

#include "yoke/core/portable.hpp"

namespace yoke::neural {

// A network reads the rows [first, end) of a series, starting from a zero state. Only the rows from
// `scored` on count towards its error.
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
