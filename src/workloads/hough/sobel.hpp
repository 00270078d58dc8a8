#pragma once

#include <cstdlib>

#include "yoke/core/portable.hpp"
#include "yoke/workloads/hough_kernels.hpp"

namespace yoke::hough {

struct Gradient {
  int x, y;
  [[nodiscard]] YOKE_INLINE int size() const { return abs(x) + abs(y); }
};

// Returns the Sobel gradient with a replicated border, or zero outside the image.
YOKE_INLINE Gradient gradient(Pixels const& grey, int x, int y) {
  int const width = grey.extent_int(1);
  int const height = grey.extent_int(0);
  if (x < 0 || x >= width || y < 0 || y >= height) return {0, 0};
  int const left = x > 0 ? x - 1 : x;
  int const right = x + 1 < width ? x + 1 : x;
  std::uint8_t const* const above = &grey(y > 0 ? y - 1 : y, 0);
  std::uint8_t const* const level = &grey(y, 0);
  std::uint8_t const* const below = &grey(y + 1 < height ? y + 1 : y, 0);
  return {
      above[right] - above[left] + 2 * (level[right] - level[left]) + below[right] - below[left],
      below[left] - above[left] + 2 * (below[x] - above[x]) + below[right] - above[right]};
}

}  // namespace yoke::hough
