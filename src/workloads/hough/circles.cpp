#include <algorithm>
#include <cmath>

#include "append_list.hpp"
#include "config.hpp"
#include "points.hpp"
#include "transfer/occupancy.hpp"
#include "yoke/core/detail/intrinsics.hpp"
#include "yoke/core/stop.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::hough {
namespace {

// A centre's best circle so far: its coverage in the upper 16 bits, and its radius in the lower.
using Best = DeviceMatrix<std::uint32_t>;
constexpr std::uint32_t whole = 0xffff;

// A ring is the set of pixels whose distance from the centre rounds to its radius. An Arc is the
// range of its non-negative x offsets at one y offset.
struct Arc {
  int first, last;
};

YOKE_INLINE int root_below(int square) {
  return static_cast<int>(sqrt(static_cast<double>(square)));
}

YOKE_INLINE Arc arc_at(int radius, int dy) {
  int const inside = radius * (radius - 1) - dy * dy;
  return {inside < 0 ? 0 : root_below(inside) + 1, root_below(radius * (radius + 1) - dy * dy)};
}

int ring_pixels(int radius) {
  int count = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    auto const [first, last] = arc_at(radius, dy);
    count += 2 * (last - first + 1) - (first == 0 ? 1 : 0);
  }
  return count;
}

// Each team owns one row of centres, and visits only the points within a radius of that row.
void vote_in_rows(Exec const& exec, Points const& points, int radius, int first_row, int rows,
                  DeviceMatrix<int> const& votes, Best const& best) {
  int const width = best.extent_int(1);
  auto const ring = static_cast<std::uint32_t>(ring_pixels(radius));
  Kokkos::parallel_for(
      "yoke::hough::vote_for_radius", Teams(exec, rows, team_threads(128)),
      KOKKOS_LAMBDA(Team const& team) {
        int const y = first_row + team.league_rank();
        int* const row = &votes(y, 0);
        for (int other = y > radius ? y - radius : 0;
             other <= y + radius && other < points.band_rows; ++other) {
          Arc const arc = arc_at(radius, other - y);
          int const end = points.row_starts(other + 1);
          for (int i = points.row_starts(other) + team.team_rank(); i < end;
               i += team.team_size()) {
            int const x = x_of(points.packed(i));
            for (int dx = arc.first; dx <= arc.last; ++dx) {
              if (x + dx < width) add_in_team(row + x + dx);
              if (x - dx >= 0 && dx > 0) add_in_team(row + x - dx);
            }
          }
        }
        team.team_barrier();
        for (int x = team.team_rank(); x < width; x += team.team_size()) {
          std::uint32_t const circle = row[x] * whole / ring << 16U | radius;
          if (circle > best(y, x)) best(y, x) = circle;
          row[x] = 0;
        }
      });
}

void vote_for_radius(Exec const& exec, Points const& points, int radius,
                     DeviceMatrix<int> const& votes, Best const& best) {
  constexpr double slowest_votes_per_second = 2e10;
  int const height = best.extent_int(0);
  double const most_votes_of_row = 1.0 * best.extent_int(1) * ring_pixels(radius);
  double const fitting =
      transfer::longest_launch_seconds * slowest_votes_per_second / most_votes_of_row;
  int const at_once = static_cast<int>(std::clamp(fitting, 1.0, 1.0 * height));
  for (int row = 0; row < height; row += at_once)
    vote_in_rows(exec, points, radius, row, std::min(at_once, height - row), votes, best);
}

void add_centres(Exec const& exec, Best const& best, std::uint32_t least,
                 AppendList<Key> const& centres) {
  int const height = best.extent_int(0);
  int const width = best.extent_int(1);
  Kokkos::parallel_for(
      "yoke::hough::centres", Range(exec, 0, static_cast<Index>(best.size())),
      KOKKOS_LAMBDA(Index i) {
        std::uint32_t const here = best.data()[i];
        if (here >> 16U < least) return;
        for (int around = 0; around < 9; ++around) {
          Index const x = i % width + around % 3 - 1;
          Index const y = i / width + around / 3 - 1;
          if (x >= 0 && x < width && y >= 0 && y < height && best(y, x) > here) return;
        }
        centres.add(key_of(here, i));
      });
}

// Drops centres near a better one, because a slightly smaller circle that touches a true one from
// inside shares much of its edge.
std::vector<Circle> without_duplicates(std::vector<Key> const& centres, int width, int height) {
  std::vector<bool> covered(Index{width} * height);
  std::vector<Circle> circles;
  for (Key const key : centres) {
    if (covered[place_of(key)]) continue;
    Circle circle{place_of(key) % width, place_of(key) / width,
                  static_cast<int>(score_of(key) & whole), 0, 0};
    int const ring = ring_pixels(circle.radius);
    circle.votes = static_cast<int>((Index{score_of(key) >> 16U} * ring + whole - 1) / whole);
    circle.coverage = 1.0 * circle.votes / ring;
    circles.push_back(circle);
    int const reach = std::max(circle.radius / 2, 2);
    for (int y = std::max(circle.y - reach, 0); y <= std::min(circle.y + reach, height - 1); ++y) {
      int const half = root_below(reach * reach - (y - circle.y) * (y - circle.y));
      auto const row = covered.begin() + Index{y} * width;
      std::fill(row + std::max(circle.x - half, 0), row + std::min(circle.x + half + 1, width),
                true);
    }
  }
  return circles;
}

}  // namespace

std::vector<Circle> find_circles(Exec const& exec, Pixels const& edges,
                                 CircleSettings const& settings) {
  io::Deck::check(settings);
  int const height = edges.extent_int(0);
  int const width = edges.extent_int(1);
  Points points(exec, count_edges(exec, edges), height);
  points.gather(exec, edges, 0, height);
  DeviceMatrix<int> const votes(labelled(exec, "yoke::hough::circle_votes"), height, width);
  Best const best(labelled(exec, "yoke::hough::best_circles"), height, width);
  for (int radius = settings.min_radius; radius <= settings.max_radius; ++radius) {
    throw_if_stopped();
    vote_for_radius(exec, points, radius, votes, best);
  }
  transfer::check_launches();
  auto const least = std::max(static_cast<std::uint32_t>(settings.coverage * whole), 1U);
  auto const centres = AppendList<Key>(exec).collect(
      exec, [&](AppendList<Key> const& found) { add_centres(exec, best, least, found); });
  DeviceVector<Key> spare;
  return without_duplicates(sorted(exec, centres, spare), width, height);
}

}  // namespace yoke::hough
