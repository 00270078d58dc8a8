#pragma once

#include <climits>

#include "space.hpp"
#include "yoke/core/portable.hpp"

// Suppresses peaks near stronger ones. Each decision depends on all stronger peaks, so this runs
// serially on the host.
namespace yoke::hough {

struct Peak {
  int angle, bin, votes;
};

// The half-widths of the neighbourhood that a peak suppresses, in angle steps and rho bins.
struct Window {
  Window(Space const& space, LineSettings const& settings);

  // Returns the highest count in the window around a cell. It may stop early once above `enough`.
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

// Keeps each of the sorted peaks that lies outside the windows of the stronger ones kept. The angle
// wraps at pi, where rho changes sign.
std::vector<Peak> spaced_out(std::vector<Peak> const& peaks, Space const& space, Window window);

// Selects peaks as scikit-image's hough_line_peaks does, given the maxima of the windows.
std::vector<Peak> prominent(std::vector<Peak> const& cells, Space const& space, Window window,
                            int threshold, int const* votes);

// An edge that lies between two angles gives a row of peaks. Given lines sorted by votes, this
// keeps up to settings.max_lines of those that share at most half of their pixels with stronger
// ones. `edges` is a host copy of the edge map that voted.
std::vector<Line> distinct_lines(std::vector<Line> const& lines, LineSettings const& settings,
                                 std::uint8_t const* edges, int width, int height);

}  // namespace yoke::hough
