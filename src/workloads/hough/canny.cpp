// Canny's edge detector (1986).
#include <algorithm>

#include "sobel.hpp"

namespace yoke::hough {
namespace {

enum Mark : std::uint8_t { none = 0, weak = 1, seed = 2, edge = 255 };

// Non-maximum suppression: a pixel stays if its gradient is a local maximum along the nearest of
// four directions. Ties are broken as in OpenCV.
YOKE_INLINE Mark classify(Pixels const& grey, int x, int y, int low, int high) {
  Gradient const here = gradient(grey, x, y);
  int const size = here.size();
  if (size <= low) return none;
  constexpr int one = 1 << 15;
  constexpr int tan_22_5 = 13573;
  bool const across = abs(here.y) * one < abs(here.x) * tan_22_5;
  bool const down = abs(here.y) * one > abs(here.x) * (tan_22_5 + 2 * one);
  int const dx = across ? 1 : down ? 0 : (here.x ^ here.y) < 0 ? -1 : 1;
  int const dy = across ? 0 : 1;
  int const tie = across || down ? 1 : 0;
  if (size <= gradient(grey, x - dx, y - dy).size() ||
      size + tie <= gradient(grey, x + dx, y + dy).size())
    return none;
  return size > high ? seed : weak;
}

// Hysteresis: flood-fills from a seed, turning connected weak pixels into edges. A race between
// threads only repeats work. Returns false if a full stack left seeds for another pass.
YOKE_INLINE bool grow(DeviceMatrix<std::uint8_t> const& marks, int x, int y) {
  constexpr int depth = 64;
  int stack[depth];
  int held = 0;
  bool finished = true;
  marks(y, x) = edge;
  for (stack[held++] = y << 16 | x; held > 0;) {
    int const point = stack[--held];
    for (int around = 0; around < 9; ++around) {
      int const next_x = (point & 0xffff) + around % 3 - 1;
      int const next_y = (point >> 16) + around / 3 - 1;
      if (next_x < 0 || next_x >= marks.extent_int(1) || next_y < 0 ||
          next_y >= marks.extent_int(0))
        continue;
      std::uint8_t volatile& mark = marks(next_y, next_x);
      if (mark != weak) continue;
      mark = held < depth ? edge : seed;
      finished &= held < depth;
      if (held < depth) stack[held++] = next_y << 16 | next_x;
    }
  }
  return finished;
}

}  // namespace

void canny(Exec const& exec, Pixels const& grey, DeviceMatrix<std::uint8_t> const& edges,
           double low, double high) {
  if (grey.extent(0) != edges.extent(0) || grey.extent(1) != edges.extent(1) ||
      !(low >= 0 && low <= high)) {
    throw std::invalid_argument("canny needs images of one size, and thresholds from 0 that rise");
  }
  constexpr double steepest = 2040;
  auto const weak_above = static_cast<int>(std::min(low, steepest));
  auto const seed_above = static_cast<int>(std::min(high, steepest));
  int const width = grey.extent_int(1);
  Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>> const pixels(exec, 0,
                                                                 static_cast<int>(grey.size()));
  Kokkos::parallel_for(
      "yoke::hough::ridges", pixels, KOKKOS_LAMBDA(int i) {
        edges.data()[i] = classify(grey, i % width, i / width, weak_above, seed_above);
      });
  for (int unfinished = 1; unfinished > 0;) {
    Kokkos::parallel_reduce(
        "yoke::hough::hysteresis", pixels,
        KOKKOS_LAMBDA(int i, int& count) {
          count += edges.data()[i] == seed && !grow(edges, i % width, i / width) ? 1 : 0;
        },
        unfinished);
  }
  Kokkos::parallel_for(
      "yoke::hough::drop_weak", pixels,
      KOKKOS_LAMBDA(int i) { edges.data()[i] = edges.data()[i] == edge ? edge : none; });
}

}  // namespace yoke::hough
