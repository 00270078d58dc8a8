#pragma once

#include "layout.hpp"
#include "yoke/run/ranks.hpp"

namespace yoke::tasep {

// Ranges of strands that advance independently for a number of levels (overlapped tiling). Each
// recomputes the halo that can influence it in that time, from the same random numbers.
struct Tiles {
  static constexpr int largest_team = 768;  // Leaves 80 registers to a thread.

  // A tile's strands: it owns [first, last), and [begin, end) includes its halos.
  struct Span {
    std::int64_t begin, first, last, end;
  };

  [[nodiscard]] YOKE_INLINE Span span(Layout const& layout, int tile) const {
    std::int64_t const from = first + std::int64_t{tile} * owned;
    std::int64_t const to = from + owned < last ? from + owned : last;
    int const before = static_cast<std::uint32_t>(from) % layout.strands;
    int const after = layout.strands - 1 - static_cast<std::uint32_t>(to - 1) % layout.strands;
    return {from - (before < left ? before : left), from, to, to + (after < right ? after : right)};
  }

  [[nodiscard]] int width() const { return left + owned + right; }
  [[nodiscard]] int count() const { return static_cast<int>((last - first + owned - 1) / owned); }

  // Sets the levels per pass, and the halo widths that they need.
  void set_levels(Layout const& layout, int count);

  // How many of a cell's bonds one pass touches.
  [[nodiscard]] YOKE_INLINE int phases(int period) const {
    return levels < period ? levels : period;
  }

  std::int64_t first = 0, last = 0;  // The range of strands that all tiles together own.
  bool cut = false;                  // Whether that range may begin or end inside a lattice.
  int owned = 1;
  int left = 0;  // The halo widths in strands; 0 if tiles hold whole lattices.
  int right = 0;
  int levels = 2;  // Levels per pass, always even.
  bool teams = false;
};

// The most ranks that a batch keeps busy.
std::int64_t most_ranks(Layout const& whole);

// A rank's range of strands. It owns what its tiles own, and also holds their outer halos.
struct Subdomain {
  Subdomain(Model const& model, Tiling const& tiling, run::Ranks const& ranks);  // Collective.

  [[nodiscard]] run::Share owned() const { return {tiles.first, tiles.last}; }
  [[nodiscard]] run::Share held() const {
    return {layout.first_held, layout.first_held + layout.held};
  }

  Layout layout;
  Tiles tiles;
  int sent_left = 0;  // Strands sent as the halo of the previous rank, and of the next.
  int sent_right = 0;
};

}  // namespace yoke::tasep
