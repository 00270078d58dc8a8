#pragma once

#include <vector>

#include "yoke/workloads/tasep.hpp"

namespace yoke::tasep {

// A bond's next moment fits a byte. These two say that it has passed the last.
constexpr int ended_empty = 254;
constexpr int ended_occupied = 255;

// From this many on, errors come from replicas and not from blocks.
constexpr int enough_replicas = 8;

int most_blocks(Model const& model);

// The moments at which lattices are looked at. They are a power of two apart, so a longer run's
// earlier moments are among a shorter one's, and an extended run can end as a straight one does.
struct Timeline {
  Timeline(double warmup, double measured_time, int most_blocks);

  [[nodiscard]] int moments() const { return static_cast<int>(times.size()); }
  [[nodiscard]] int blocks() const { return static_cast<int>(cuts.size()) - 1; }
  [[nodiscard]] double cut_time(int cut) const { return times[cuts[cut]]; }

  // The first that is not earlier.
  [[nodiscard]] int moment_from(double time) const;
  [[nodiscard]] int cut_from(double time) const;

  double measured;
  std::vector<double> times;  // From 0. Ends and probes are looked at at each.
  std::vector<int> cuts;      // The moments that bound blocks. Every bond is looked at at each.
};

}  // namespace yoke::tasep
