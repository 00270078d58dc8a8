#pragma once

#include <climits>

#include "space.hpp"
#include "yoke/core/portable.hpp"

// Keeping peaks apart. Whether one stays depends on all stronger ones, so the host does it.
namespace yoke::hough {

struct Peak {
  int angle, bin, votes;
};

// The cells that are too near to one, on each side of it.
struct Window {
  Window(Space const& space, LineSettings const& settings);

  // Of the votes around a cell. It may stop at the first that is above `enough`.
  [[nodiscard]] YOKE_INLINE int highest(int const* votes, int all_angles, int all_bins, int angle,
                                        int bin, int enough = INT_MAX) const {
    int high = 0;
    for (int a = angle > angles ? angle - angles : 0; a <= angle + angles && a < all_angles; ++a) {
      for (int b = bin > bins ? bin - bins : 0; b <= bin + bins && b < all_bins; ++b) {
        high = votes[a * all_bins + b] > high ? votes[a * all_bins + b] : high;
      }
      if (high > enough) break;
    }
    return high;
  }

  int angles, bins;
};

// The sorted peaks that are in no stronger one's window. Past pi, a line comes round with -rho.
std::vector<Peak> spaced_out(std::vector<Peak> const& peaks, Space const& space, Window window);

// What scikit-image's hough_line_peaks makes of the cells that are the highest in their windows.
std::vector<Peak> prominent(std::vector<Peak> const& cells, Space const& space, Window window,
                            int threshold, int const* votes);

}  // namespace yoke::hough
