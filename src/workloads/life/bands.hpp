#pragma once

#include "state.hpp"

// The CPU's kernels. Each thread has a band of consecutive cells, whose discs stay in its cache.
// Few discs leave a band in a step, so it sorts them without atomics. Only host builds have these.
namespace yoke::life {

// A disc on its way to another band.
struct Migrant {
  Disc disc;
  Momentum momentum;
  int cell;
};

// Work space, which holds nothing between steps.
struct alignas(64) Band {
  int first_cell = 0, end_cell = 0;
  int first_place = 0, end_place = 0;  // Before the move.
  int size = 0;                        // After it.
  std::vector<Migrant> leaving, arriving;
};
using Bands = std::vector<Band>;

// These do what sense() does, and what move() and scatter_into_cells() do.
void sense_by_bands(State const& state, Bands& bands);
void move_by_bands(State const& state, Bands& bands);

}  // namespace yoke::life
