#include "spacing.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace yoke::hough {
namespace {

// The rho bins of the peaks that have been kept so far, for each angle.
class SuppressedBins {
 public:
  SuppressedBins(Space const& space, Window window) : bins_(space.angles()), window_(window) {}

  void add(Peak const& peak) { bins_[peak.angle].insert(peak.bin); }

  // Whether a kept peak is near this one, or near its mirror image `period` angle steps away.
  [[nodiscard]] bool suppress(Peak const& peak, double period, int mirrored_bin) const {
    return near(peak.angle, peak.bin) || near(peak.angle - period, mirrored_bin) ||
           near(peak.angle + period, mirrored_bin);
  }

 private:
  // The angle, in steps, may be fractional or outside the range.
  [[nodiscard]] bool near(double angle, int bin) const {
    double const reach = window_.angles + 1e-6;
    double const last = std::min(angle + reach, static_cast<double>(bins_.size()) - 1);
    for (double other = std::max(std::ceil(angle - reach), 0.0); other <= last; ++other) {
      auto const& bins = bins_[static_cast<std::size_t>(other)];
      auto const next = bins.lower_bound(bin - window_.bins);
      if (next != bins.end() && *next <= bin + window_.bins) return true;
    }
    return false;
  }

  std::vector<std::set<int>> bins_;
  Window window_;
};

// Merges each 8-connected group of cells into one peak at its centroid. The peaks are ordered by
// their first cells, by rho and then by angle.
std::vector<Peak> merge_plateaus(std::vector<Peak> const& cells, int all_bins, int const* votes) {
  std::set<std::pair<int, int>> left;
  for (Peak const& cell : cells) left.emplace(cell.bin, cell.angle);
  std::vector<Peak> peaks;
  while (!left.empty()) {
    std::vector<std::pair<int, int>> plateau = {left.extract(left.begin()).value()};
    double bins = 0;
    double angles = 0;
    int high = 0;
    for (std::size_t i = 0; i < plateau.size(); ++i) {
      auto const [bin, angle] = plateau[i];
      bins += bin;
      angles += angle;
      high = std::max(high, votes[angle * all_bins + bin]);
      for (int around = 0; around < 9; ++around) {
        std::pair const cell(bin + around / 3 - 1, angle + around % 3 - 1);
        if (left.erase(cell) > 0) plateau.push_back(cell);
      }
    }
    auto const size = static_cast<double>(plateau.size());
    peaks.push_back({static_cast<int>(std::nearbyint(angles / size)),
                     static_cast<int>(std::nearbyint(bins / size)), high});
  }
  return peaks;
}

void sort_by_votes(std::vector<Peak>& peaks) {
  std::stable_sort(peaks.begin(), peaks.end(),
                   [](Peak const& a, Peak const& b) { return a.votes > b.votes; });
}

}  // namespace

Window::Window(Space const& space, LineSettings const& settings)
    : angles(std::clamp(settings.min_angle, 0, space.angles())),
      bins(static_cast<int>(
          std::clamp(settings.min_distance / space.rho_step + 1e-9, 0.0, 1.0 * space.bins))) {}

std::vector<Peak> spaced_out(std::vector<Peak> const& peaks, Space const& space, Window window) {
  double const half_turn = pi / std::max(space.theta_step, 1e-12);
  SuppressedBins taken(space, window);
  std::vector<Peak> kept;
  for (Peak const& peak : peaks) {
    if (taken.suppress(peak, half_turn, 2 * space.zero - peak.bin)) continue;
    taken.add(peak);
    kept.push_back(peak);
  }
  return kept;
}

std::vector<Peak> prominent(std::vector<Peak> const& cells, Space const& space, Window window,
                            int threshold, int const* votes) {
  std::vector<Peak> peaks = merge_plateaus(cells, space.bins, votes);
  std::reverse(peaks.begin(), peaks.end());
  sort_by_votes(peaks);
  SuppressedBins taken(space, window);
  std::vector<Peak> kept;
  for (Peak peak : peaks) {
    // scikit-image wraps any range of angles, and mirrors rho about a point half a bin from 0.
    if (taken.suppress(peak, space.angles(), space.bins - peak.bin)) continue;
    peak.votes = window.highest(votes, space.angles(), space.bins, peak.angle, peak.bin);
    if (peak.votes <= threshold) continue;
    taken.add(peak);
    kept.push_back(peak);
  }
  sort_by_votes(kept);
  return kept;
}

}  // namespace yoke::hough
