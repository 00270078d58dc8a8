#pragma once

#include "tile_thread.hpp"

namespace yoke::tasep {

// The GPU's fast path, for a footprint of 1 and a pass in which no bond passes two moments.
//
// Recording a moment takes longer than a level, and would stall the whole grid. So the loop only
// saves each hop that passes a moment, and record_hop() records them afterwards. A warp that
// expects no moment skips the test, and checks at the end that it was right.
class QuickPass {
 public:
  YOKE_INLINE QuickPass(Lattices const& lattices, Pass const& pass, TileThread& self)
      : lattices_(lattices), pass_(pass), self_(self), strand_(self.strand) {}

  // Returns false, having changed nothing, if the tile needs the general path.
  YOKE_INLINE bool run(Team const& team, HopKeys const& keys) {
    Bond bonds[bond_count];
    self_.read_front(pass_, time_);
    load(bonds);
    if (self_.any(team, hopeless())) return false;
    int const levels = pass_.tiles.levels;
    bool const near = age() <= young || reached(2) > due_;
    bool missed = false;
    if (!any_in_warp(self_.present &&
                     lattices_.sleep(strand_, pass_.clock.level, levels) < levels)) {
      sit_out(team);
    } else if (!any_in_warp(near)) {
      sweep<Events::none>(team, keys, bonds);
      missed = latest() > due_;
    } else {
      any_in_warp(due_ < 0 || (near && warming_ != 0)) ? sweep<Events::starts>(team, keys, bonds)
                                                       : sweep<Events::moments>(team, keys, bonds);
      for (int bond = 0; bond < bond_count; ++bond)
        caught_ |= (bonds[bond].caught_step >= 0 ? 1U : 0U) << bond;
      missed = pass_two_moments(caught_, latest()) || (!near && latest() > due_);
    }
    if (self_.any(team, missed)) return false;
    self_.write_front(team, pass_, time_);
    record_hop(bonds);
    return true;
  }

 private:
  static constexpr int bond_count = 2 * strand_cells;  // (phase, cell)
  static constexpr float young = 32;  // Too few levels to estimate a strand's pace.

  // What a warp tests for. Starts are first hops, and the end of the warm-up.
  enum class Events { none, moments, starts };

  // Rarely used state. Volatile keeps it in local memory, where it takes no registers.
  struct Bond {
    double volatile due;
    int volatile joins;        // The step of its first hop; set only if `due_` is negative.
    int volatile caught_step;  // The step of the saved hop, or -1.
    double volatile arrived, cleared, time;
    double volatile resided;  // The residence time before that hop.
  };

  [[nodiscard]] YOKE_INLINE Index slot(int bond) const {
    return lattices_.slot(strand_, bond / strand_cells, bond % strand_cells);
  }

  // A strand's four bonds of a phase are adjacent, and come in one or two loads.
  template <class T>
  [[nodiscard]] YOKE_INLINE T* four(DeviceVector<T> const& array, int phase) const {
    return static_cast<T*>(
        __builtin_assume_aligned(&array(slot(phase * strand_cells)), strand_cells * sizeof(T)));
  }

  YOKE_INLINE void load(Bond* bonds) {
    int next[bond_count];
    for (int bond = 0; bond < bond_count; ++bond) {
      int const phase = bond / strand_cells;
      next[bond] = strand_.owned ? four(lattices_.moment, phase)[bond % strand_cells] : ended_empty;
      if (strand_.owned) resided_[bond] = four(lattices_.residence, phase)[bond % strand_cells];
    }
    due_ = lattices_.due(strand_, pass_.clock.level);
    Moment moments[bond_count];
    for (int bond = 0; bond < bond_count; ++bond) moments[bond] = lattices_.moments(next[bond]);
    for (int bond = 0; bond < bond_count; ++bond) {
      bool const live = next[bond] < ended_empty;
      bonds[bond].due = live ? moments[bond].time : Lattices::unwatched();
      bonds[bond].caught_step = -1;
      live_ |= (live ? 1U : 0U) << bond;
      warming_ |= (moments[bond].cut == 0 ? 1U : 0U) << bond;
    }
    if (!(due_ < 0)) return;
    Index const levels_to_go = lattices_.first_level(strand_.place) - pass_.clock.level;
    for (int bond = 0; bond < bond_count; ++bond) {
      Index const joins = levels_to_go + lattices_.delay(slot(bond));
      bonds[bond].joins = static_cast<int>(joins < pass_.tiles.levels ? joins : pass_.tiles.levels);
    }
  }

  // Whether one of these bonds would pass a second moment by `time`.
  [[nodiscard]] YOKE_INLINE bool pass_two_moments(unsigned bonds, double time) const {
    YOKE_ROLLED
    for (int bond = 0; bonds >> bond != 0; ++bond) {
      if ((bonds >> bond & 1U) == 0) continue;
      int const next = lattices_.moment(slot(bond));
      if (lattices_.moments(next).cut == lattices_.last_cut) continue;
      int const number = lattices_.bond_of(strand_, bond / strand_cells, bond % strand_cells);
      int const following =
          lattices_.watched(strand_, number) ? next + 1 : lattices_.moments(next).next;
      if (time > lattices_.moments(following).time) return true;
    }
    return false;
  }

  [[nodiscard]] YOKE_INLINE float age() const {
    return static_cast<float>(pass_.clock.level - lattices_.first_level(strand_.place));
  }

  // Predicts the time after this pass at `haste` times the pace so far. A bad guess wastes work.
  [[nodiscard]] YOKE_INLINE double reached(float haste) const {
    float const pace = age() > young ? static_cast<float>(time_[0]) / age() : 2;
    return time_[0] + haste * pace * fminf(pass_.tiles.levels, age() + pass_.tiles.levels);
  }

  [[nodiscard]] YOKE_INLINE bool hopeless() const {
    if (due_ < 0 && lattices_.crossed_before.size() > 0) return true;
    double const time = reached(1);
    return time > 0 && time > due_ && pass_two_moments(live_, time);
  }

  [[nodiscard]] YOKE_INLINE double latest() const {
    return fmax(fmax(time_[0], time_[1]), fmax(time_[2], time_[3]));
  }

  YOKE_INLINE void sit_out(Team const& team) const {
    for (int step = 0; step < pass_.tiles.levels; ++step) {
      self_.offer(step % 2, step % 2, time_);
      barrier_by_warps(team);
    }
  }

  template <Events events>
  YOKE_INLINE void sweep(Team const& team, HopKeys const& keys, Bond* bonds) {
    float const* const given = lattices_.mean_waits(strand_);
    alignas(16) float means[bond_count];
    for (int bond = 0; bond < bond_count; ++bond) means[bond] = given[bond];
    YOKE_ROLLED
    for (int step = 0; step < pass_.tiles.levels; step += 2) {
      YOKE_UNROLLED
      for (int phase = 0; phase < 2; ++phase) {
        self_.offer(phase, phase, time_);
        // Before the barrier, so that the other warps have work while one is in watch().
        RandomId const id = lattices_.random_id(pass_.clock.level + step + phase);
        Four<float> const waits =
            waits_from(keys.words(id, strand_.index), means + phase * strand_cells);
        barrier_by_warps(team);
        Hop hop[strand_cells];
        self_.hop_all(phase, phase, time_, waits, hop);
        bool late = false;
        for (Hop const& each : hop) late |= each.time > due_;
        if (events != Events::none && late)
          watch<events>(phase * strand_cells, step + phase, hop, bonds);
        for (int cell = 0; cell < strand_cells; ++cell) {
          time_[cell] = hop[cell].time;
          resided_[phase * strand_cells + cell] += hop[cell].time - hop[cell].arrived;
        }
      }
    }
    self_.forget_addresses();
  }

  template <Events events>
  YOKE_INLINE void watch(int first_bond, int step, Hop* hop, Bond* bonds) {
    double due[strand_cells];
    for (int cell = 0; cell < strand_cells; ++cell) {
      due[cell] = bonds[first_bond + cell].due;
    }
    for (int cell = 0; events == Events::starts && cell < strand_cells && due_ < 0; ++cell) {
      if (step < bonds[first_bond + cell].joins) hop[cell].time = 0;
    }
    YOKE_UNROLLED
    for (int cell = 0; cell < strand_cells; ++cell) {
      if (!(hop[cell].time > due[cell])) continue;
      int const bond = first_bond + cell;
      bonds[bond].due = Lattices::unwatched();
      bonds[bond].caught_step = step;
      bonds[bond].arrived = hop[cell].arrived;
      bonds[bond].cleared = hop[cell].cleared;
      bonds[bond].time = hop[cell].time;
      bonds[bond].resided = resided_[bond];
      if (events == Events::starts && (warming_ >> bond & 1U) != 0)
        resided_[bond] = -Lattices::stay_until(due[cell], hop[cell]);
    }
  }

  YOKE_INLINE void record_hop(Bond const* bonds) const {
    if (live_ == (1U << bond_count) - 1) {
      for (int bond = 0; bond < bond_count; ++bond) {
        four(lattices_.residence, bond / strand_cells)[bond % strand_cells] = resided_[bond];
      }
    } else {
      YOKE_UNROLLED
      for (int bond = 0; bond < bond_count; ++bond) {
        if ((live_ >> bond & 1U) != 0) lattices_.residence(slot(bond)) = resided_[bond];
      }
    }
    if (caught_ == 0) return;
    YOKE_ROLLED
    for (int bond = 0; bond < bond_count; ++bond) {
      if ((caught_ >> bond & 1U) == 0) continue;
      int const step = bonds[bond].caught_step;
      Clock const clock{pass_.clock.level + step, pass_.clock.round + step / 2, step % 2};
      double resided = bonds[bond].resided;
      int const next =
          lattices_.pass_moments(strand_, clock, bond % strand_cells,
                                 {bonds[bond].arrived, bonds[bond].cleared, bonds[bond].time},
                                 lattices_.moment(slot(bond)), resided);
      if (next >= ended_empty) lattices_.residence(slot(bond)) = resided;
    }
    lattices_.review(strand_);
  }

  Lattices const& lattices_;
  Pass const& pass_;
  TileThread& self_;
  Strand const& strand_;
  double time_[strand_cells] = {};
  double resided_[bond_count] = {};
  double due_ = 0;                                // At most the `due` of any bond.
  unsigned live_ = 0, warming_ = 0, caught_ = 0;  // A bit for each bond.
};

}  // namespace yoke::tasep
