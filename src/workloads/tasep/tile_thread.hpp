#pragma once

#include "pass.hpp"
#include "yoke/core/detail/intrinsics.hpp"

namespace yoke::tasep {

// An optimisation barrier: nvcc would recompute the value at every level to save a register.
YOKE_INLINE int kept(int value) {
  int const volatile stored = value;
  return stored;
}

// One thread of the team that runs a tile: its strand, and its neighbours. At each level they
// exchange one time through double-buffered scratch memory.
struct TileThread {
  YOKE_INLINE static int scratch_doubles(int threads) { return 2 * (threads + 1) + 1; }

  YOKE_INLINE TileThread(Team const& team, Lattices const& lattices, Pass const& pass,
                         double* scratch)
      : thread(kept(team.team_rank())), threads(team.team_size()), exchanged(scratch) {
    auto const span = pass.tiles.span(lattices.layout, pass.listed(team.league_rank()));
    Index const index = span.begin + thread;
    present = index < span.end;
    first = index == span.first;
    strand =
        lattices.strand(present ? index : span.end - 1, index >= span.first && index < span.last);
    left = kept(thread == 0 || strand.position == 0 ? threads : thread - 1);
    right = kept(strand.position == lattices.layout.strands - 1 ? threads : thread + 1);
    if (thread == 0)
      exchanged[2 * threads] = exchanged[2 * threads + 1] = 0;  // The time past a lattice's end.
  }

  // Call it after a loop, or nvcc keeps addresses in registers through it and spills what it needs.
  YOKE_INLINE void forget_addresses() {
    strand.place = kept(static_cast<int>(strand.place));
    strand.position = kept(strand.position);
  }

  // Publishes the time that a neighbour needs. A barrier must follow.
  YOKE_INLINE void offer(int turn, int phase, double const* time) const {
    exchanged[2 * thread + turn] = phase == 0 ? time[strand_cells - 1] : time[0];
  }

  // Computes the strand's hops for one level, after that barrier.
  YOKE_INLINE void hop_all(int turn, int phase, double const* time, Four<float> const& wait,
                           Hop* hop) const {
    double const neighbour = exchanged[2 * (phase == 0 ? left : right) + turn];
    for (int cell = 0; cell < strand_cells; ++cell) {
      double const before = cell > 0 ? time[cell - 1] : neighbour;
      double const after = cell + 1 < strand_cells ? time[cell + 1] : neighbour;
      hop[cell] = phase == 0 ? next_hop(before, time[cell], wait[cell])
                             : next_hop(time[cell], after, wait[cell]);
    }
  }

  // Whether any thread of the team passes true. All must call it.
  [[nodiscard]] YOKE_INLINE bool any(Team const& team, bool mine) const {
    auto* const votes = reinterpret_cast<int*>(exchanged + 2 * (threads + 1));
    if (thread == 0) *votes = 0;
    quick_barrier(team);
    if (mine) Kokkos::atomic_add(votes, 1);
    quick_barrier(team);
    bool const some = *votes > 0;
    quick_barrier(team);
    return some;
  }

  YOKE_INLINE void read_front(Pass const& pass, double* time) const {
    for (int cell = 0; cell < strand_cells; ++cell) {
      time[cell] = pass.from(Index{strand.place} * strand_cells + cell);
    }
  }

  YOKE_INLINE void write_front(Team const& team, Pass const& pass, double const* time) const {
    for (int cell = 0; cell < strand_cells && strand.owned; ++cell) {
      pass.to(Index{strand.place} * strand_cells + cell) = time[cell];
    }
    if (first) pass.status(team.league_rank()).time = time[0];
  }

  int thread, threads;
  double* exchanged;
  Strand strand{};
  bool present = false;  // Teams are whole warps, and so may be wider than their tiles.
  bool first = false;
  int left = 0, right = 0;
};

YOKE_INLINE Four<float> waits_from(Four<std::uint32_t> const& words, float const* means) {
  auto const* const mean = static_cast<float const*>(__builtin_assume_aligned(means, 16));
  Four<float> waits{};
  for (int cell = 0; cell < strand_cells; ++cell)
    waits.value[cell] = exponential(words[cell]) * mean[cell];
  return waits;
}

}  // namespace yoke::tasep
