#pragma once

#include "lattices.hpp"
#include "tiles.hpp"

namespace yoke::tasep {

struct TileStatus {
  Index busy_level;  // Of the last pass at whose start some bond had not ended.
  double time;       // Of one of its cells, after the last pass.
};

// One launch: the listed tiles each advance by `tiles.levels`.
struct Pass {
  Tiles tiles;
  Clock clock;  // At the first level.
  int count;    // Of listed tiles.
  DeviceVector<int const> listed;
  DeviceVector<TileStatus> status;  // By place in the list.
  DeviceVector<double const> from;  // (cell): the times of the level before the first.
  DeviceVector<double> to;
};

// The arithmetic of a hop, which both kernels share.
YOKE_INLINE Hop next_hop(double arrived, double cleared, float wait) {
  return {arrived, cleared, (arrived > cleared ? arrived : cleared) + wait};
}

// A team to a tile, and a thread to a strand.
void pass_by_teams(Exec const& exec, Lattices const& lattices, Pass const& pass);

// A core to a tile, and a vector lane to a cell. Only where the device is the host.
void pass_by_cores(Exec const& exec, Lattices const& lattices, Pass const& pass);

}  // namespace yoke::tasep
