#pragma once

#include <cstdint>

#include "yoke/core/random.hpp"
#include "yoke/workloads/tasep.hpp"

// Bond b leads from site b to site b + 1: bond 0 is the entry, and bond L the exit. With footprint
// l, particle n crosses bond b at the time
//
//   T(n, b) = max(T(n, b - 1), T(n - 1, b + l)) + an exponential wait.
//
// That is last-passage percolation (Rost, 1981; Johansson, 2000). The hop's level is (l + 1) n + b.
// Both terms belong to the previous level, so a whole level is computed at once. It touches one
// bond in each cell, a group of l + 1 adjacent bonds; which one is the level's phase.
namespace yoke::tasep {

// A strand is this many adjacent cells. They share one block of random words, and one GPU thread.
constexpr int strand_cells = 4;

// The rounds of Philox. Drawing random numbers is a third of a hop's cost.
constexpr int hop_rounds = 8;
using HopKeys = RandomKeys<hop_rounds>;

// Names the random words of a level.
YOKE_INLINE RandomId level_id(std::uint64_t seed, std::int64_t level) {
  return {seed, Purpose::hop, static_cast<std::uint32_t>(level),
          static_cast<std::uint32_t>(level >> 32)};
}

// Lattices lie end to end, each padded to whole strands with bonds that take no time.
struct Layout {
  explicit Layout(Model const& model) : Layout(model, model.footprint + 1) {}

  // With a period of 1, a lattice's slots are in the order of its bonds.
  Layout(Model const& model, int cell_bonds)
      : sites(model.sites),
        period(cell_bonds),
        strands(sites / (strand_cells * period) + 1),
        lattices(std::int64_t{model.points()} * model.replicas),
        held(all_strands()) {
    while (sites >> probe_shift > most_probes - 2) ++probe_shift;
  }

  [[nodiscard]] YOKE_INLINE std::int64_t all_strands() const { return lattices * strands; }

  // Arrays have only this rank's strands. These give a strand's local index, and the arrays' sizes.
  [[nodiscard]] YOKE_INLINE std::int64_t place(std::int64_t strand) const {
    return strand - first_held;
  }
  [[nodiscard]] YOKE_INLINE std::int64_t cells() const { return held * strand_cells; }
  [[nodiscard]] YOKE_INLINE std::int64_t slots() const { return cells() * period; }

  // Returns a bond's slot, its index in arrays of bonds. These are (phase, cell), so that a level's
  // bonds are contiguous. A site uses the slot of the bond that leaves it.
  [[nodiscard]] YOKE_INLINE std::int64_t slot(std::int64_t lattice, int bond) const {
    return bond % period * cells() + place(lattice * strands) * strand_cells + bond / period;
  }

  // Calls visit(site, slot) for a lattice's sites in order, without slot()'s divisions.
  template <class Visit>
  void each_site(std::int64_t lattice, Visit const& visit) const {
    std::int64_t cell = slot(lattice, 0);
    for (int site = 1, phase = 0; site <= sites; ++site) {
      if (++phase == period) {
        phase = 0;
        ++cell;
      }
      visit(site, phase * cells() + cell);
    }
  }

  // Probes, evenly spaced bonds of the first lattice, count particles for the space-time plot.
  static constexpr int most_probes = 514;
  [[nodiscard]] YOKE_INLINE int probe_from(int bond) const {
    return (bond + (1 << probe_shift) - 1) >> probe_shift;
  }
  [[nodiscard]] YOKE_INLINE int probe_bond(int probe) const {
    return probe << probe_shift < sites ? probe << probe_shift : sites;
  }
  [[nodiscard]] YOKE_INLINE bool is_probe(int bond) const {
    return probe_bond(probe_from(bond)) == bond;
  }
  [[nodiscard]] int probes() const { return probe_from(sites) + 1; }

  int sites;
  int period;   // Bonds per cell, and levels per round.
  int strands;  // Strands per lattice.
  std::int64_t lattices;
  std::int64_t first_held = 0;
  std::int64_t held;
  int probe_shift = 0;
};

}  // namespace yoke::tasep
