// Pairs the two edges of a stroke, as in the stroke width transform (Epshtein, Ofek and Wexler,
// 2010).
#include "sobel.hpp"

namespace yoke::hough {
namespace {

// Whether two gradients are within 37 degrees of opposite, and within a factor of 3 in magnitude.
YOKE_INLINE bool opposed(Gradient a, Gradient b) {
  Index const dot = a.x * b.x + a.y * b.y;
  Index const aa = a.x * a.x + a.y * a.y;
  Index const bb = b.x * b.x + b.y * b.y;
  return dot < 0 && 25 * dot * dot > 16 * aa * bb && aa < 9 * bb && bb < 9 * aa;
}

YOKE_INLINE int rounded_ratio(int above, int below) {
  return (2 * above + (above < 0 ? -below : below)) / (2 * below);
}

struct Crossing {
  bool found;
  int x, y;  // The stroke's midpoint, or the starting pixel if none was found.
};

// Looks for the stroke's other edge: up the gradient for a `sign` of 1, or down it for -1.
YOKE_INLINE Crossing cross(Pixels const& grey, Pixels const& edges, int x, int y, int sign,
                           int widest) {
  Gradient const here = gradient(grey, x, y);
  bool const steep = abs(here.y) > abs(here.x);
  int const major = steep ? abs(here.y) : abs(here.x);
  for (int step = 1; major > 0 && step <= widest + 1; ++step) {
    // A diagonal step could slip between two pixels of an edge, so it is taken in two.
    for (int lag = 1; lag >= 0; --lag) {
      int const dx = rounded_ratio(sign * here.x * (steep ? step - lag : step), major);
      int const dy = rounded_ratio(sign * here.y * (steep ? step : step - lag), major);
      if (dx * dx + dy * dy > (widest + 1) * (widest + 1) || x + dx < 0 ||
          x + dx >= edges.extent_int(1) || y + dy < 0 || y + dy >= edges.extent_int(0))
        return {false, x, y};
      // Canny breaks ties towards the top left, so halves round the other way.
      if (edges(y + dy, x + dx) != 0 && opposed(here, gradient(grey, x + dx, y + dy)))
        return {true, (2 * x + dx + 1) / 2, (2 * y + dy + 1) / 2};
    }
  }
  return {false, x, y};
}

}  // namespace

void centre_strokes(Exec const& exec, Pixels const& grey, Pixels const& edges,
                    DeviceMatrix<std::uint8_t> const& centred, int widest) {
  if (grey.extent(0) != edges.extent(0) || grey.extent(1) != edges.extent(1) ||
      grey.extent(0) != centred.extent(0) || grey.extent(1) != centred.extent(1) ||
      centred.data() == edges.data() || grey.size() == 0 || widest < 0 || widest > widest_stroke) {
    throw std::invalid_argument(
        "centre_strokes needs three images of one size, not empty, and a width from 0 to 1000");
  }
  int const width = grey.extent_int(1);
  Range const pixels(exec, 0, static_cast<Index>(grey.size()));
  Index total = 0;
  Kokkos::parallel_reduce(
      "yoke::hough::brightness", pixels,
      KOKKOS_LAMBDA(Index i, Index & sum) { sum += grey.data()[i]; }, total);
  auto const mean = static_cast<int>(total / static_cast<Index>(grey.size()));
  Kokkos::deep_copy(exec, centred, 0);
  Kokkos::parallel_for(
      "yoke::hough::centre_strokes", pixels, KOKKOS_LAMBDA(Index i) {
        if (edges.data()[i] == 0) return;
        int const x = static_cast<int>(i) % width;
        int const y = static_cast<int>(i) / width;
        Crossing const dark = cross(grey, edges, x, y, -1, widest);
        Crossing const light = cross(grey, edges, x, y, 1, widest);
        // If both directions find an edge, one crosses a gap, whose grey level is nearer the mean.
        bool const is_light = light.found && (!dark.found || abs(grey(light.y, light.x) - mean) >
                                                                 abs(grey(dark.y, dark.x) - mean));
        centred(is_light ? light.y : dark.y, is_light ? light.x : dark.x) = 255;
      });
}

}  // namespace yoke::hough
