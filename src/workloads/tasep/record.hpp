#pragma once

#include <cmath>
#include <memory>

#include "layout.hpp"
#include "timeline.hpp"

namespace yoke::tasep {

// The output of a finished run, in host memory. Books describes the arrays, which may be windows
// on those of a larger batch.
struct Record {
  [[nodiscard]] bool occupied(int cut, std::int64_t slot) const {
    if (cut == 0) return occupied_at_first[slot] != 0;
    if (cut == timeline.blocks()) return moment[slot] == ended_occupied;
    return std::signbit(marks[(cut - 1) * slot_stride + slot]);
  }

  // Writes, for each cut, how long the site has been occupied since the first cut.
  void read_residence(std::int64_t lattice, int site, double* by_cut) const {
    std::int64_t const slot = layout.slot(lattice, site);
    int const last = timeline.blocks();
    by_cut[0] = 0;
    for (int cut = 1; cut < last; ++cut)
      by_cut[cut] = std::abs(marks[(cut - 1) * slot_stride + slot]);
    by_cut[last] = residence[slot];
    if (occupied(last, slot)) {
      by_cut[last] += timeline.times.back() - crossed[layout.slot(lattice, site - 1)];
    }
  }

  // Writes, for each cut, the hops from the site since the first cut. It needs `bond_counts`.
  void read_hops(std::int64_t lattice, int site, double* by_cut) const {
    std::int64_t const* const counts = bond_counts + layout.slot(lattice, site);
    for (int cut = 0; cut <= timeline.blocks(); ++cut)
      by_cut[cut] = static_cast<double>(counts[cut * slot_stride] - counts[0]);
  }

  // Returns which sites are occupied at the cut, indexed (lattice, site).
  [[nodiscard]] std::vector<std::uint8_t> snapshot(int cut) const {
    std::vector<std::uint8_t> sites(layout.lattices * layout.sites);
    for (std::int64_t lattice = 0; lattice < layout.lattices; ++lattice) {
      std::uint8_t* const first = &sites[lattice * layout.sites];
      layout.each_site(lattice,
                       [&](int site, std::int64_t slot) { first[site - 1] = occupied(cut, slot); });
    }
    return sites;
  }

  // Moves the window on to the lattices that follow the layout's.
  void skip_lattices() {
    std::int64_t const slots = layout.slots();
    moment += slots;
    occupied_at_first += slots;
    residence += slots;
    crossed += slots;
    marks += slots;
    if (bond_counts != nullptr) bond_counts += slots;
    entry_counts += layout.lattices;
  }

  Layout layout;
  Timeline timeline;
  std::int64_t counts_at_start = 0;           // Summed over all bonds.
  std::int64_t slot_stride = layout.slots();  // The lengths of the arrays' rows.
  std::int64_t lattice_stride = layout.lattices;
  std::uint8_t const* moment = nullptr;
  std::uint8_t const* occupied_at_first = nullptr;
  double const* residence = nullptr;
  double const* crossed = nullptr;
  float const* marks = nullptr;
  std::int64_t const* entry_counts = nullptr;
  std::int64_t const* probe_counts = nullptr;
  std::int64_t const* watch_counts = nullptr;
  std::int64_t const* bond_counts = nullptr;
  std::int64_t const* bin_gains = nullptr;
  std::vector<std::shared_ptr<void>> owners = {};
};

}  // namespace yoke::tasep
