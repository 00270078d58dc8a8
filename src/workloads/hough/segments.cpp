#include <algorithm>
#include <cmath>
#include <tuple>

#include "append_list.hpp"
#include "config.hpp"
#include "yoke/workloads/hough_kernels.hpp"

namespace yoke::hough {
namespace {

// A line, traversed one pixel at a time along the axis nearest its direction.
struct Walk {
  bool steep;           // True if the steps run along y.
  double start, slope;  // The other coordinate is start + slope * step.
  int most_missed;      // The longest allowed gap, in steps.
};

Walk walk_along(Line const& line, double max_gap) {
  double const cos = std::cos(line.theta);
  double const sin = std::sin(line.theta);
  bool const steep = std::abs(cos) > std::abs(sin);
  double const across = steep ? cos : sin;
  return {steep, line.rho / across, -(steep ? sin : cos) / across,
          static_cast<int>(std::min(max_gap, 1e6) * std::abs(across) + 1e-6)};
}

void add_runs(Exec const& exec, Pixels const& edges, DeviceVector<Walk const> const& walks,
              double min_length, AppendList<Segment> const& runs) {
  Kokkos::parallel_for(
      "yoke::hough::walk_lines", Range(exec, 0, static_cast<Index>(walks.size())),
      KOKKOS_LAMBDA(Index line) {
        Walk const walk = walks(line);
        int const steps = edges.extent_int(walk.steep ? 0 : 1);
        int const breadth = edges.extent_int(walk.steep ? 1 : 0);
        Segment run{};
        auto const close = [&] {
          double const dx = run.x2 - run.x1;
          double const dy = run.y2 - run.y1;
          if (run.votes > 1 && dx * dx + dy * dy >= min_length * min_length) runs.add(run);
          run.votes = 0;
        };
        for (int step = 0, last_hit = 0; step < steps; ++step) {
          double const nearest = floor(walk.start + walk.slope * step + 0.5);
          for (int side = 0; side < 3; ++side) {
            double const other = nearest + (side == 2 ? 1 : -side);
            if (other < 0 || other >= breadth) continue;
            int const x = walk.steep ? static_cast<int>(other) : step;
            int const y = walk.steep ? step : static_cast<int>(other);
            if (edges(y, x) == 0) continue;
            if (step - last_hit - 1 > walk.most_missed) close();
            run = {run.votes > 0 ? run.x1 : x, run.votes > 0 ? run.y1 : y, x, y, run.votes + 1};
            last_hit = step;
            break;
          }
        }
        close();
      });
}

// Calls visit(x, y) at each pixel from one end to the other.
template <class Visit>
void trace(Segment const& segment, Visit const& visit) {
  int const dx = segment.x2 - segment.x1;
  int const dy = segment.y2 - segment.y1;
  int const steps = std::max(std::abs(dx), std::abs(dy));
  for (int i = 0; i <= steps; ++i) {
    visit(segment.x1 + static_cast<int>(std::lround(1.0 * dx * i / steps)),
          segment.y1 + static_cast<int>(std::lround(1.0 * dy * i / steps)));
  }
}

// Drops duplicates: lines one angle step apart share most of an edge, so each of them finds it.
std::vector<Segment> without_repeats(std::vector<Segment> runs, int width, int height) {
  std::sort(runs.begin(), runs.end(), [](Segment const& a, Segment const& b) {
    return std::tie(b.votes, a.y1, a.x1, a.y2, a.x2) < std::tie(a.votes, b.y1, b.x1, b.y2, b.x2);
  });
  constexpr int margin = 2;
  Index const stride = width + 2 * margin;
  std::vector<bool> covered(stride * (height + 2 * margin));
  std::vector<Segment> kept;
  for (Segment const& run : runs) {
    int balance = 0;
    trace(run,
          [&](int x, int y) { balance += covered[(y + margin) * stride + x + margin] ? -1 : 1; });
    if (balance <= 0) continue;
    kept.push_back(run);
    trace(run, [&](int x, int y) {
      for (int row = y; row <= y + 2 * margin; ++row)
        std::fill_n(covered.begin() + row * stride + x, 2 * margin + 1, true);
    });
  }
  return kept;
}

}  // namespace

std::vector<Segment> find_segments(Exec const& exec, Pixels const& edges,
                                   std::vector<Line> const& lines,
                                   SegmentSettings const& settings) {
  io::Deck::check(settings);
  std::vector<Walk> planned;
  planned.reserve(lines.size());
  for (Line const& line : lines) planned.push_back(walk_along(line, settings.max_gap));
  DeviceVector<Walk> const walks = copied(exec, "yoke::hough::walks", planned);
  auto const runs = AppendList<Segment>(exec).collect(exec, [&](AppendList<Segment> const& found) {
    add_runs(exec, edges, walks, settings.min_length, found);
  });
  return without_repeats(to_host(exec, runs), edges.extent_int(1), edges.extent_int(0));
}

}  // namespace yoke::hough
