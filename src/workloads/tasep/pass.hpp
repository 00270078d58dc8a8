#pragma once

#include "lattices.hpp"
#include "partition.hpp"

namespace yoke::tasep {

struct TileStatus {
  Index busy_level;  // The first level of the last pass that began with some bond unfinished.
  double time;       // The time of its first cell after the last pass, to estimate progress.
};

// One launch: the listed tiles each advance by `tiles.levels`.
struct Pass {
  Tiles tiles;
  Clock clock;  // The clock at the pass's first level.
  int count;    // The number of listed tiles.
  DeviceVector<int const> listed;
  DeviceVector<TileStatus> status;  // Indexed like `listed`.
  DeviceVector<double const> from;  // (cell): the times of the level before the first.
  DeviceVector<double> to;
};

// The arithmetic of a hop, which both kernels share.
YOKE_INLINE Hop next_hop(double arrived, double cleared, float wait) {
  return {arrived, cleared, (arrived > cleared ? arrived : cleared) + wait};
}

// The GPU kernel: one team per tile, and one thread per strand.
void pass_by_teams(Exec const& exec, Lattices const& lattices, Pass const& pass);

// The CPU kernel: one thread per tile, and one SIMD lane per cell. Only host builds have it.
void pass_by_cores(Exec const& exec, Lattices const& lattices, Pass const& pass);

}  // namespace yoke::tasep
