// The Hough transform in normal form (Duda and Hart, 1972).
#include <algorithm>

#include "append_list.hpp"
#include "config.hpp"
#include "schedule.hpp"
#include "spacing.hpp"
#include "votes.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::hough {
namespace {

// Rows vote in bands of at most 2^24 pixels, which bounds the list of points for any image.
int band_rows(int width, int height) { return std::min(height, (1 << 24) / width); }

int most_votes(Exec const& exec, DeviceMatrix<int const> const& votes) {
  int most = 0;
  Kokkos::parallel_reduce(
      "yoke::hough::most_votes", Range(exec, 0, static_cast<Index>(votes.size())),
      KOKKOS_LAMBDA(Index cell, int& high) {
        high = votes.data()[cell] > high ? votes.data()[cell] : high;
      },
      Kokkos::Max<int>(most));
  return most;
}

void add_peaks(Exec const& exec, DeviceMatrix<int const> const& votes, Convention convention,
               Window window, int threshold, AppendList<Key> const& peaks) {
  int const angles = votes.extent_int(0);
  int const bins = votes.extent_int(1);
  Kokkos::parallel_for(
      "yoke::hough::peaks", Range(exec, 0, static_cast<Index>(votes.size())),
      KOKKOS_LAMBDA(Index cell) {
        int const here = votes.data()[cell];
        if (here <= threshold) return;
        int const angle = static_cast<int>(cell) / bins;
        int const bin = static_cast<int>(cell) % bins;
        auto const at = [&](int a, int b) {
          return a < 0 || a >= angles || b < 0 || b >= bins ? 0 : votes(a, b);
        };
        bool const peak = convention == Convention::skimage
                              ? window.highest(votes.data(), angles, bins, angle, bin, here) == here
                              : here > at(angle, bin - 1) && here > at(angle - 1, bin) &&
                                    here >= at(angle, bin + 1) && here >= at(angle + 1, bin);
        if (peak) peaks.add(key_of(here, cell));
      });
}

}  // namespace

struct LineFinder::State {
  Exec exec;
  int width, height;
  LineSettings settings;
  Space space{width, height, settings};
  VotingViews voting{exec, space, width};
  Points points{exec, Index{width} * band_rows(width, height), band_rows(width, height)};
  AppendList<Key> peaks{exec};
  DeviceVector<Key> spare = {};
};

LineFinder::LineFinder(Exec const& exec, int width, int height, LineSettings const& settings)
    : state_(new State{exec, width, height, io::Deck::check(settings)}) {}

std::vector<Line> LineFinder::find(Pixels const& edges) {
  State& state = *state_;
  Exec const& exec = state.exec;
  LineSettings const& settings = state.settings;
  if (edges.extent_int(0) != state.height || edges.extent_int(1) != state.width) {
    throw std::invalid_argument("the edge map must have the size that the LineFinder was made for");
  }
  Kokkos::deep_copy(exec, state.voting.accumulator, 0);
  for (int row = 0, rows = band_rows(state.width, state.height); row < state.height; row += rows) {
    state.points.gather(exec, edges, row, std::min(rows, state.height - row));
    if constexpr (schedule::on_cores) {
      vote_by_cores(exec, state.voting, state.points);
    } else {
      vote_by_teams(exec, state.voting, state.points);
    }
  }
  transfer::check_launches();

  int const threshold = settings.threshold ? std::max(*settings.threshold, 0)
                                           : std::max(most_votes(exec, accumulator()) / 2, 1);
  Window const window(state.space, settings);
  auto const keys = state.peaks.collect(exec, [&](AppendList<Key> const& peaks) {
    add_peaks(exec, accumulator(), settings.convention, window, threshold, peaks);
  });
  bool const spaced = settings.convention == Convention::skimage || settings.min_distance > 0;
  std::vector<Peak> peaks;
  for (Key const key : sorted(exec, keys, state.spare, spaced ? 0 : settings.max_lines)) {
    peaks.push_back({place_of(key) / state.space.bins, place_of(key) % state.space.bins,
                     static_cast<int>(score_of(key))});
  }
  if (settings.convention == Convention::skimage) {
    peaks = prominent(peaks, state.space, window, threshold, on_host(exec, accumulator()).data());
  } else if (spaced) {
    peaks = spaced_out(peaks, state.space, window);
  }
  if (settings.max_lines > 0) peaks.resize(std::min<std::size_t>(peaks.size(), settings.max_lines));

  std::vector<Line> lines;
  lines.reserve(peaks.size());
  for (auto const& [angle, bin, votes] : peaks)
    lines.push_back({state.space.rho(bin), state.space.thetas[angle], votes});
  return lines;
}

DeviceMatrix<int const> LineFinder::accumulator() const { return state_->voting.accumulator; }

Index LineFinder::edge_pixels() const { return to_host(state_->exec, state_->points.total)[0]; }

}  // namespace yoke::hough
