#include <algorithm>

#include "votes.hpp"

namespace yoke::hough {
namespace {

// Computes bins in a vectorised loop, then increments the two rows alternately, so that a run of
// votes for the same bin does not stall on its own stores.
template <class Real>
void vote_for_pair(VotingViews const& voting, Points const& points, int first_angle) {
  constexpr int chunk = 64;
  int const bins = voting.accumulator.extent_int(1);
  int const angles = std::min(pair, voting.accumulator.extent_int(0) - first_angle);
  Normal<Real> const normal[pair] = {voting.normal<Real>(first_angle),
                                     voting.normal<Real>(first_angle + angles - 1)};
  bool const safe = angles == pair && std::all_of(normal, normal + pair, [&](auto const& each) {
                      Reach const reached = reach(voting, points, each);
                      return reached.first >= 0 && reached.last < bins;
                    });
  int* const rows = &voting.accumulator(first_angle, 0);
  int const zero[pair] = {voting.zero, voting.zero + bins};
  for (int first = 0, total = points.count(); first < total; first += chunk) {
    int const count = std::min(chunk, total - first);
    std::uint32_t const* const point = &points.packed(first);
    std::uint32_t cell[chunk * pair];
    for (int i = 0; i < count; ++i) {
      for (int row = 0; row < pair; ++row) {
        cell[i * pair + row] = zero[row] + normal[row].bin(x_of(point[i]), y_of(point[i]));
      }
    }
    if (safe) {
#pragma GCC unroll 8
      for (int i = 0; i < count * pair; ++i) ++rows[cell[i]];
      continue;
    }
    for (int i = 0; i < count * pair; ++i) {
      std::uint32_t const bin = cell[i] - i % pair * bins;
      if (i % pair < angles && bin < static_cast<std::uint32_t>(bins)) ++rows[cell[i]];
    }
  }
}

}  // namespace

void vote_by_cores(Exec const& exec, VotingViews const& voting, Points const& points) {
  auto* const vote =
      voting.convention == Convention::opencv ? vote_for_pair<float> : vote_for_pair<double>;
  Kokkos::parallel_for("yoke::hough::vote_by_cores",
                       uneven(exec, math::divide_up(voting.accumulator.extent_int(0), pair)),
                       [&](Index task) { vote(voting, points, static_cast<int>(task) * pair); });
}

}  // namespace yoke::hough
