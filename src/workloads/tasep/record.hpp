#pragma once

#include <cmath>
#include <memory>

#include "layout.hpp"
#include "timeline.hpp"

namespace yoke::tasep {

// The output of a finished sweep, in host memory. Lattices describes the arrays.
struct Record {
  [[nodiscard]] bool occupied(int cut, std::int64_t slot) const {
    if (cut == 0) return occupied_at_first[slot] != 0;
    if (cut == timeline.blocks()) return moment[slot] == ended_occupied;
    return std::signbit(marks[(cut - 1) * layout.slots() + slot]);
  }

  // Writes, for each cut, how long the site has been occupied since the first cut.
  void read_residence(std::int64_t lattice, int site, double* by_cut) const {
    std::int64_t const slot = layout.slot(lattice, site);
    int const last = timeline.blocks();
    by_cut[0] = 0;
    for (int cut = 1; cut < last; ++cut)
      by_cut[cut] = std::abs(marks[(cut - 1) * layout.slots() + slot]);
    by_cut[last] = residence[slot];
    if (occupied(last, slot)) {
      by_cut[last] += timeline.times.back() - crossed[layout.slot(lattice, site - 1)];
    }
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

  Layout layout;
  Timeline timeline;
  std::int64_t counts_at_start = 0;  // Summed over all bonds.
  std::uint8_t const* moment = nullptr;
  std::uint8_t const* occupied_at_first = nullptr;
  double const* residence = nullptr;
  double const* crossed = nullptr;
  float const* marks = nullptr;
  std::int64_t const* entry_counts = nullptr;
  std::int64_t const* probe_counts = nullptr;
  std::vector<std::shared_ptr<void>> owners = {};
};

}  // namespace yoke::tasep
