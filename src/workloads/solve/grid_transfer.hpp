#pragma once

#include <algorithm>

#include "yoke/core/kokkos.hpp"
#include "yoke/core/portable.hpp"

// Bilinear interpolation between two square grids over the same area, and its transpose. The coarse
// points need not be fine ones, so a side of any length halves.
namespace yoke::solve {

// One axis of a transfer: a point is a weighted sum of adjacent points of the other grid.
template <int count>
struct AxisWeights {
  int first;
  double weights[count];
};

template <int count>
struct GridTransfer {
  YOKE_INLINE double operator()(Index row) const {
    auto const line = static_cast<std::uint32_t>(row) / side;
    AxisWeights<count> const& down = axis[line];
    AxisWeights<count> const& across = axis[static_cast<std::uint32_t>(row) - line * side];
    double sum = 0;
    for (int i = 0; i < count; ++i) {
      double const* const from = in + Index{down.first + i} * other_side + across.first;
      double part = 0;
      for (int j = 0; j < count; ++j) part += across.weights[j] * from[j];
      sum += down.weights[i] * part;
    }
    return sum;
  }

  double const* in;
  AxisWeights<count> const* axis;
  std::uint32_t side;
  int other_side;
};

// Returns the weights for each of `side` points, from the hat functions of the coarser grid. The
// other grid must have at least `count` points, and the sides be within a factor of two.
template <int count>
std::vector<AxisWeights<count>> axis_weights(int side, int other_side) {
  std::vector<AxisWeights<count>> axis(side);
  // In these units every point of both grids is at a whole number.
  Index const coarse_spacing = std::max(side, other_side) + 1;
  for (int point = 0; point < side; ++point) {
    Index const place = Index{point + 1} * (other_side + 1);
    auto const first = static_cast<int>((place - coarse_spacing) / (side + 1));
    axis[point].first = std::clamp(first, 0, other_side - count);
    for (int i = 0; i < count; ++i) {
      Index const distance = std::abs(Index{axis[point].first + i + 1} * (side + 1) - place);
      axis[point].weights[i] = static_cast<double>(std::max<Index>(coarse_spacing - distance, 0)) /
                               static_cast<double>(coarse_spacing);
    }
  }
  return axis;
}

}  // namespace yoke::solve
