#include <algorithm>

#include "votes.hpp"

namespace yoke::hough {
namespace {

// Bins come from a vector loop. Two rows by turns keep a run of equal bins from waiting on itself.
template <class Real>
void vote_for_pair(Ballot const& ballot, Points const& points, int first_angle) {
  constexpr int chunk = 256;
  int const bins = ballot.accumulator.extent_int(1);
  int const angles = std::min(pair, ballot.accumulator.extent_int(0) - first_angle);
  Normal<Real> const normal[pair] = {ballot.normal<Real>(first_angle),
                                     ballot.normal<Real>(first_angle + angles - 1)};
  bool const safe = angles == pair && std::all_of(normal, normal + pair, [&](auto const& each) {
                      Reach const reached = reach(ballot, points, each);
                      return reached.first >= 0 && reached.last < bins;
                    });
  int* const first_row = &ballot.accumulator(first_angle, ballot.zero);
  for (int first = 0, total = points.count(); first < total; first += chunk) {
    int const count = std::min(chunk, total - first);
    std::uint32_t const* const point = &points.packed(first);
    int bin[pair][chunk];
    for (int i = 0; i < count; ++i) {
      for (int row = 0; row < pair; ++row)
        bin[row][i] = normal[row].bin(x_of(point[i]), y_of(point[i]));
    }
    if (safe) {
      int* const second_row = first_row + bins;
#pragma GCC unroll 4
      for (int i = 0; i < count; ++i) {
        ++first_row[bin[0][i]];
        ++second_row[bin[1][i]];
      }
      continue;
    }
    for (int row = 0; row < angles; ++row) {
      for (int i = 0; i < count; ++i) {
        if (bin[row][i] >= -ballot.zero && bin[row][i] < bins - ballot.zero)
          ++first_row[row * bins + bin[row][i]];
      }
    }
  }
}

}  // namespace

void vote_by_cores(Exec const& exec, Ballot const& ballot, Points const& points) {
  auto* const vote =
      ballot.convention == Convention::opencv ? vote_for_pair<float> : vote_for_pair<double>;
  Kokkos::parallel_for(
      "yoke::hough::vote_by_cores",
      Range(exec, 0, round_up(ballot.accumulator.extent_int(0), pair) / pair).set_chunk_size(1),
      [&](Index task) { vote(ballot, points, static_cast<int>(task) * pair); });
}

}  // namespace yoke::hough
