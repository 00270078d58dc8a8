#pragma once

#include "layout.hpp"

// How the event-driven method lays out its lattices, and cuts them into tiles.
//
// A tile runs with its ends frozen until nothing in it can move. The next pass uses tiles that are
// shifted by half their length, so that the frozen ends catch up. No work is repeated.
namespace yoke::tasep {

struct EventLattice {
  std::int64_t slot;   // That of bond 0. The other bonds follow in order.
  std::int64_t paces;  // The index of bond 1 in EventTiles::paces, or -1 if all rates are 1.
  float entry, exit;   // The paces of bond 0 and of the last bond.
  int sites, footprint;
  int particles;         // At time 0.
  std::uint32_t strand;  // Its first in a sweep, which names its random numbers.
};

// A run of bonds, which on a ring may pass from the last to bond 1.
struct EventTile {
  int lattice;
  int first, bonds;
  int halves[2];  // Indices that it shares with the tiles of the other tiling that it overlaps.
};

struct EventTiles {
  // `most_bonds` is raised as far as a footprint needs.
  EventTiles(std::vector<Model> const& models, int most_bonds);

  std::vector<EventLattice> lattices;
  // A bond's pace is its rate with Langmuir kinetics, and otherwise its mean wait.
  std::vector<float> paces;
  std::vector<EventTile> tilings[2];
  std::int64_t slots = 0;
  int halves = 0;
  int widest = 0;  // The most bonds in a tile.
};

}  // namespace yoke::tasep
