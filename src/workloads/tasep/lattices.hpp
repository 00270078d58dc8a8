#pragma once

#include "books.hpp"
#include "layout.hpp"

namespace yoke::tasep {

// level = period * round + phase. In cell j, it is particle round - j that moves.
struct Clock {
  Index level, round;
  int phase;

  YOKE_INLINE void tick(int period) {
    ++level;
    if (++phase < period) return;
    phase = 0;
    ++round;
  }
};

struct Strand {
  std::uint32_t index;  // The index in the whole batch.
  std::uint32_t place;  // The index in this rank's arrays.
  int position;         // The index within its lattice.
  bool owned;           // If false, it is in the tile's halo, and another tile records its hops.
};

// The time at which a particle crosses a bond, and the two earlier times that it waited for.
struct Hop {
  double arrived;  // When the particle reached the site.
  double cleared;  // When the particle ahead moved out of its way.
  double time;
};

// The device state of a sweep, and the slow path for hops that start a bond or pass a moment.
//
// A level is not a snapshot: its times differ along the lattice. So a bond joins the sweep at the
// level of its own first hop, and records each moment at the first hop that is later than it.
struct Lattices : Books {
  // The `due` time of a strand with nothing to record: a NaN, so that every comparison is false.
  [[nodiscard]] static YOKE_INLINE double unwatched() {
    return math::bit_cast<double>(~std::uint64_t{0});
  }

  [[nodiscard]] YOKE_INLINE Strand strand(Index index, bool owned) const {
    auto const narrow = static_cast<std::uint32_t>(index);
    return {narrow, static_cast<std::uint32_t>(layout.place(index)),
            static_cast<int>(narrow % layout.strands), owned};
  }

  [[nodiscard]] YOKE_INLINE RandomId random_id(Index level) const { return level_id(seed, level); }

  // Returns the strand's mean waiting times, indexed (phase, cell).
  [[nodiscard]] YOKE_INLINE float const* mean_waits(Strand const& strand) const {
    bool const last = strand.position == layout.strands - 1;
    if (strand.position > 0 && !last) {
      return &inner_waits(inner_waits.extent(0) > 1 ? strand.position : 0, 0);
    }
    return &end_waits(strand.index / layout.strands / replicas * 2 + (last ? 1 : 0), 0);
  }

  [[nodiscard]] YOKE_INLINE bool ended(Strand const& strand) const {
    return strand.owned && strand_moment(strand.place) >= ended_empty;
  }

  // Returns for how many levels from `level` the strand can be skipped, up to `most`.
  [[nodiscard]] YOKE_INLINE int sleep(Strand const& strand, Index level, int most) const {
    Index const levels = first_level(strand.place) - layout.period - level;
    return ended(strand) || levels > most ? most : levels < 0 ? 0 : static_cast<int>(levels);
  }

  // Hops later than this time must go through account_for_hop(). It is -1 while bonds are still
  // joining.
  [[nodiscard]] YOKE_INLINE double due(Strand const& strand, Index level) const {
    if (level < first_level(strand.place) + strand_cells * layout.period) return -1;
    return !strand.owned || ended(strand) ? unwatched() : moments(strand_moment(strand.place)).time;
  }

  // Updates `strand_moment`, and so due(). Call it after account_for_hop() on a round's last level.
  YOKE_INLINE void review(Strand const& strand) const {
    if (strand.owned) {
      int earliest = ended_occupied;
      for (int phase = 0; phase < layout.period; ++phase) {
        for (int cell = 0; cell < strand_cells; ++cell) {
          int const next = moment(slot(strand, phase, cell));
          earliest = next < earliest ? next : earliest;
        }
      }
      strand_moment(strand.place) = earliest;
    }
  }

  [[nodiscard]] YOKE_INLINE Index slot(Strand const& strand, int phase, int cell) const {
    return phase * layout.cells() + Index{strand.place} * strand_cells + cell;
  }

  [[nodiscard]] YOKE_INLINE int bond_of(Strand const& strand, int phase, int cell) const {
    return (strand.position * strand_cells + cell) * layout.period + phase;
  }

  [[nodiscard]] YOKE_INLINE bool probe(Strand const& strand, int bond) const {
    return strand.index == static_cast<std::uint32_t>(strand.position) && layout.is_probe(bond);
  }

  // Whether the bond records every moment, and not only the cuts.
  [[nodiscard]] YOKE_INLINE bool watched(Strand const& strand, int bond) const {
    return bond == 0 || bond == layout.sites || probe(strand, bond) || watch_index(bond) >= 0;
  }

  [[nodiscard]] static YOKE_INLINE double stay_until(double time, Hop const& hop) {
    return hop.arrived <= time ? time - hop.arrived : 0;
  }

  // Adds the hop to the site's residence time, and returns the time that its neighbours should see.
  YOKE_INLINE double account_for_hop(Strand const& strand, Clock const& clock, int cell,
                                     Hop const& hop, double due, double& resided) const {
    Index const here = slot(strand, clock.phase, cell);
    if (due < 0 && clock.level < first_level(strand.place) + delay(here)) {
      return crossed_before.size() > 0 ? crossed_before(here) : 0;
    }
    if (!strand.owned) return hop.time;
    int next = hop.time > due ? moment(here) : 0;
    if (hop.time > due && next < ended_empty && hop.time > moments(next).time) {
      next = pass_moments(strand, clock, cell, hop, next, resided);
    }
    if (next < ended_empty) resided += hop.time - hop.arrived;
    return hop.time;
  }

  // Records the moments from `first` on that the hop passes. Returns the bond's next moment.
  YOKE_INLINE int pass_moments(Strand const& strand, Clock const& clock, int cell, Hop const& hop,
                               int const first, double& resided) const {
    std::uint32_t const lattice = strand.index / layout.strands;
    int const bond = bond_of(strand, clock.phase, cell);
    Index const here = slot(strand, clock.phase, cell);
    Index const count = clock.round - (strand.position * strand_cells + cell);

    BondEntry const entry{here,
                          count,
                          lattice,
                          bond,
                          bond == layout.sites,
                          probe(strand, bond) ? layout.probe_from(bond) : -1};
    int const next = record_moments(entry, hop.arrived, hop.time, first, resided);
    if (next >= ended_empty) {
      if (next == ended_occupied && bond > 0) crossed(layout.slot(lattice, bond - 1)) = hop.arrived;
      if (int const ahead = bond + layout.period - 1;
          hop.cleared <= end_time && ahead <= layout.sites) {
        crossed(layout.slot(lattice, ahead)) = hop.cleared;
      }
    }
    return moment(here) = next;
  }

  Layout layout;
  std::uint64_t seed = 0;
  std::uint32_t replicas = 1;

  DeviceMatrix<float> inner_waits = {};  // (position, bond); one row if all rates are 1.
  DeviceMatrix<float> end_waits = {};    // (2 * point + end, bond)

  // Where the sweep starts. An extended run also needs the times at which the earlier one ended.
  DeviceVector<Index> first_level = {};    // (strand)
  DeviceVector<std::uint16_t> delay = {};  // (slot): the bond's first level, less its strand's.
  DeviceVector<double> crossed_before = {};

  DeviceVector<std::uint8_t> strand_moment = {};  // (strand): at most its bonds' `moment`.
};

}  // namespace yoke::tasep
