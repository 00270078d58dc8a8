#include <algorithm>
#include <cmath>

#include "schedule.hpp"
#include "transfer/device.hpp"
#include "votes.hpp"
#include "yoke/core/detail/intrinsics.hpp"

namespace yoke::hough {
namespace {

// Each team handles two angles, one window of their rho bins, and one part of the points.
template <class Real, bool windowed>
struct TeamVote {
  VotingViews voting;
  Points points;
  int window, windows, parts;
  int first_task = 0;

  KOKKOS_INLINE_FUNCTION void operator()(Team const& team) const {
    int const threads = team.team_size();
    int const part = team.league_rank() % parts;
    int const task = first_task + team.league_rank() / parts;
    int const offset = task % windows * window;
    int const first_angle = task / windows * pair;
    int const angles = voting.accumulator.extent_int(0);
    auto* const rows = static_cast<int*>(team.team_shmem().get_shmem(sizeof(int) * pair * window));
    Normal<Real> normal[pair];
    int first_bin[pair];
    bool needed = false;
    for (int i = 0; i < pair; ++i) {
      normal[i] = voting.normal<Real>(first_angle + i < angles ? first_angle + i : first_angle);
      Reach const bins = reach(voting, points, normal[i]);
      first_bin[i] = bins.first + offset;
      needed |= first_bin[i] <= bins.last;
    }
    if (!needed) return;
    for (int i = team.team_rank(); i < pair * window; i += threads) rows[i] = 0;
    team.team_barrier();

    auto const vote = [&](std::uint32_t point) {
      for (int i = 0; i < pair; ++i) {
        int const bin = normal[i].bin(x_of(point), y_of(point)) + voting.zero - first_bin[i];
        if (!windowed || static_cast<unsigned>(bin) < static_cast<unsigned>(window)) {
          add_in_team(rows + i * window + bin);
        }
      }
    };
    constexpr int in_flight = 8;  // This many loads are issued together to hide their latency.
    int const end = static_cast<int>(Index{points.count()} * (part + 1) / parts);
    int next = static_cast<int>(Index{points.count()} * part / parts) + team.team_rank();
    for (; next + (in_flight - 1) * threads < end; next += in_flight * threads) {
      std::uint32_t loaded[in_flight];
      for (int i = 0; i < in_flight; ++i) loaded[i] = points.packed(next + i * threads);
      for (std::uint32_t const point : loaded) vote(point);
    }
    for (; next < end; next += threads) vote(points.packed(next));
    team.team_barrier();

    for (int i = 0; i < pair && first_angle + i < angles; ++i) {
      for (int bin = team.team_rank(); bin < window; bin += threads) {
        int const votes = rows[i * window + bin];
        int const place = first_bin[i] + bin;
        if (votes == 0 || place < 0 || place >= voting.accumulator.extent_int(1)) continue;
        Kokkos::atomic_add(&voting.accumulator(first_angle + i, place), votes);
      }
    }
    team.team_barrier();  // A team on the host reuses its scratch.
  }
};

template <class Real, bool windowed>
void launch(Exec const& exec, TeamVote<Real, windowed> kernel) {
  constexpr int threads = team_threads(512);
  constexpr double slowest_votes_per_second = 5e10;
  int const scratch_bytes = static_cast<int>(sizeof(int)) * pair * kernel.window;
  int const resident =
      transfer::multiprocessors() *
      transfer::resident_teams(transfer::multiprocessor_limits(), threads, scratch_bytes);
  int const tasks = math::divide_up(kernel.voting.accumulator.extent_int(0), pair) * kernel.windows;
  Index const pixels = Index{kernel.voting.width} * kernel.points.band_rows;
  // Limit the duration of a launch for the worst case, in which every pixel is an edge.
  double const fitting =
      transfer::longest_launch_seconds * slowest_votes_per_second / pair / pixels;
  int const at_once = static_cast<int>(std::clamp(fitting, 1.0, 1.0 * tasks));
  // Split the points into enough parts that the last wave of teams is a small share of the work,
  // but not so many that a team spends most of its time writing out its scratch rows.
  kernel.parts = std::clamp<Index>(2 * resident / at_once, 1, pixels / (1 << 16) + 1);
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<threads, 1>>;
  for (; kernel.first_task < tasks; kernel.first_task += at_once) {
    int const teams = std::min(at_once, tasks - kernel.first_task) * kernel.parts;
    auto const policy =
        Policy(exec, teams, threads).set_scratch_size(0, Kokkos::PerTeam(scratch_bytes));
    Kokkos::parallel_for("yoke::hough::vote_by_teams", by_argument(policy), kernel);
  }
}

template <class Real>
void vote_in_windows(Exec const& exec, VotingViews const& voting, Points const& points) {
  int const span =
      static_cast<int>(std::hypot(voting.width, points.band_rows) * voting.bins_per_pixel) + 4;
  int const windows = math::divide_up(span, schedule::widest_window);
  int const window = math::divide_up(span, windows);
  if (windows == 1) {
    launch<Real, false>(exec, {voting, points, window, windows, 1});
  } else {
    launch<Real, true>(exec, {voting, points, window, windows, 1});
  }
}

}  // namespace

void vote_by_teams(Exec const& exec, VotingViews const& voting, Points const& points) {
  (voting.convention == Convention::opencv ? vote_in_windows<float>
                                           : vote_in_windows<double>)(exec, voting, points);
}

}  // namespace yoke::hough
