#pragma once

#include "timeline.hpp"
#include "yoke/core/kokkos.hpp"
#include "yoke/core/portable.hpp"

namespace yoke::tasep {

struct Moment {
  double time;
  int cut;   // Its index among the cuts, or -1 if it is not a cut.
  int next;  // The next moment that is a cut.
};

// A bond, and the site that it leaves.
struct BondEntry {
  Index slot;
  Index count;  // The number of the next particle to cross it.
  std::uint32_t lattice;
  int bond;
  bool exit;
  int probe;  // Its index among the probes, or -1.
};

// What a run records on the device, by either method.
//
// The sites of a lattice are at different times. So a site records each moment only when a particle
// leaves it after that moment, since it then knows whether that particle had arrived.
struct Books {
  static constexpr int most_moments = ended_occupied + 1;

  // Returns the bond's index in `watch`, or -1.
  [[nodiscard]] YOKE_INLINE int watch_index(int bond) const {
    if (watch.size() == 0) return -1;
    int const index = last_not_above(watch, bond);
    return watch(index) == bond ? index : -1;
  }

  // Records the moments from `first` on that a stay from `arrived` to `left` passes. Returns the
  // site's next moment.
  YOKE_INLINE int record_moments(BondEntry const& at, double arrived, double left, int const first,
                                 double& resided) const {
    int const watched = watch_index(at.bond);
    bool const at_end = at.bond == 0 || at.exit;
    int next = first;
    YOKE_ROLLED
    for (Moment now = moments(next); left > now.time; now = moments(next)) {
      bool const occupied = arrived <= now.time;
      double const stayed = occupied ? now.time - arrived : 0;
      if (at.probe >= 0) probe_counts(next, at.probe) = at.count;
      if (watched >= 0) watch_counts(next, at.lattice * watch.size() + watched) = at.count;
      if (at.bond == 0 && now.cut >= 0) entry_counts(now.cut, at.lattice) = at.count;
      if (bond_counts.size() > 0 && now.cut >= 0) bond_counts(now.cut, at.slot) = at.count;
      if (now.cut == last_cut) {
        next = occupied ? ended_occupied : ended_empty;
        break;
      }
      if (now.cut == 0) {
        resided = -stayed;
        occupied_at_first(at.slot) = occupied ? 1 : 0;
      } else if (now.cut > 0) {
        marks(now.cut - 1, at.slot) =
            copysignf(static_cast<float>(resided + stayed), occupied ? -1 : 1);
      }
      next = at_end || at.probe >= 0 || watched >= 0 ? next + 1 : now.next;
    }
    if (at_end) {
      Index* const sums = &end_counts(at.lattice % end_counts.extent_int(0), at.bond == 0 ? 0 : 1);
      Kokkos::atomic_add(sums + 2 * first, at.count);
      Kokkos::atomic_add(sums + 2 * next, -at.count);
    }
    return next;
  }

  int last_cut = 0;
  double end_time = 0;
  DeviceVector<Moment> moments = {};
  DeviceVector<int> watch = {};  // Bonds, in ascending order.

  DeviceVector<std::uint8_t> moment = {};  // (slot): the next moment to pass.
  // (slot): the time occupied since the warm-up, by particles that have left the site.
  DeviceVector<double> residence = {};
  DeviceVector<std::uint8_t> occupied_at_first = {};  // (slot): at the first cut.
  DeviceMatrix<float> marks = {};  // (inner cut, slot): residence, negative if occupied.
  // (slot): when a particle last arrived at the next site, up to the end. The sweep writes only
  // those that are needed.
  DeviceVector<double> crossed = {};

  DeviceMatrix<Index> entry_counts = {};  // (cut, lattice)
  DeviceMatrix<Index> probe_counts = {};  // (moment, probe)
  DeviceMatrix<Index> watch_counts = {};  // (moment, lattice and watched bond)
  // (shard, 2 * moment + end): the change since the previous moment, summed over lattices.
  DeviceMatrix<Index> end_counts = {};

  // Only with attachment or detachment, where counts no longer follow from the entry's.
  DeviceMatrix<Index> bond_counts = {};  // (cut, slot)
  // Attachments less detachments since the previous moment.
  DeviceMatrix<Index> gains = {};      // (moment, shard), summed over lattices.
  DeviceMatrix<Index> bin_gains = {};  // (moment, the probe before the site)
};

}  // namespace yoke::tasep
