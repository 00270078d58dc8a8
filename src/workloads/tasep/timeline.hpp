#pragma once

#include <vector>

#include "yoke/workloads/tasep.hpp"

namespace yoke::tasep {

// The index of a bond's next moment fits a byte. These two values mean that it has passed the last,
// and say whether its site was then occupied.
constexpr int ended_empty = 254;
constexpr int ended_occupied = 255;

constexpr int most_warmup_rows = 64;
constexpr int most_measured_rows = 128;
constexpr int most_recorded_moments = most_warmup_rows + most_measured_rows + 1;
static_assert(most_recorded_moments <= ended_empty);

// From this many replicas on, errors come from their scatter and not from blocks of time.
constexpr int enough_replicas = 8;

int most_blocks(Model const& model);

// The moments (sample times) of a run. They are a power of two apart, so a longer run's early
// moments are among a shorter one's, and an extended run gives the same results as a straight one.
struct Timeline {
  Timeline(double warmup, double measured_time, int most_blocks);

  [[nodiscard]] int moments() const { return static_cast<int>(times.size()); }
  [[nodiscard]] int blocks() const { return static_cast<int>(cuts.size()) - 1; }
  [[nodiscard]] double cut_time(int cut) const { return times[cuts[cut]]; }

  // These return the index of the first moment, or cut, at or after `time`.
  [[nodiscard]] int moment_from(double time) const;
  [[nodiscard]] int cut_from(double time) const;

  double measured;
  std::vector<double> times;  // Each moment's time, from 0. Ends and probes are sampled at all.
  std::vector<int> cuts;      // The moments that bound blocks, at which every bond is sampled.
};

}  // namespace yoke::tasep
