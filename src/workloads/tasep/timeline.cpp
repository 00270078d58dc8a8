#include "timeline.hpp"

#include <algorithm>
#include <cmath>

namespace yoke::tasep {
namespace {

double shortest_interval(double length, int most_intervals) {
  double const interval = std::ldexp(1.0, std::ilogb(length / most_intervals));
  return interval * most_intervals >= length ? interval : 2 * interval;
}

}  // namespace

// A block costs 4 bytes a site, which small batches can afford more often.
int most_blocks(Model const& model) {
  if (model.blocks > 0) return model.blocks;
  if (model.replicas >= enough_replicas) return 8;
  double const sites = 1.0 * model.sites * model.replicas * model.points();
  constexpr double affordable_marks = 4e6;
  return static_cast<int>(std::clamp(affordable_marks / sites, 8.0, 64.0));
}

Timeline::Timeline(double warmup, double measured_time, int most_blocks) : measured(measured_time) {
  if (warmup > 0) {
    double const row = shortest_interval(warmup, most_warmup_rows);
    for (int i = 0; i * row < warmup; ++i) times.push_back(i * row);
  }
  double const row = shortest_interval(measured, most_measured_rows);
  auto const rows_in_block = static_cast<int>(shortest_interval(measured, most_blocks) / row);
  for (int i = 0; warmup + i * row < warmup + measured; ++i) {
    if (i % rows_in_block == 0) cuts.push_back(moments());
    times.push_back(warmup + i * row);
  }
  cuts.push_back(moments());
  times.push_back(warmup + measured);
}

int Timeline::moment_from(double time) const {
  return static_cast<int>(std::lower_bound(times.begin(), times.end(), time) - times.begin());
}

int Timeline::cut_from(double time) const {
  return static_cast<int>(std::lower_bound(cuts.begin(), cuts.end(), moment_from(time)) -
                          cuts.begin());
}

}  // namespace yoke::tasep
