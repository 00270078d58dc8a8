#pragma once

#include "layout.hpp"

namespace yoke::tasep {

// Runs of strands that advance on their own for a number of levels. Each recomputes as much of its
// neighbours as can reach it in that time, from the same random numbers.
struct Tiles {
  static constexpr int largest_team = 768;  // Leaves 80 registers to a thread.

  // Strands. Those from `first` to `last` are the tile's own.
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

  // With the halos that those need.
  void set_levels(Layout const& layout, int count);

  // How many of a cell's bonds one pass touches.
  [[nodiscard]] YOKE_INLINE int phases(int period) const {
    return levels < period ? levels : period;
  }

  std::int64_t first = 0, last = 0;  // Of the strands that all tiles together own.
  bool cut = false;                  // Those may begin or end inside a lattice.
  int owned = 1;
  int left = 0;  // The halos. There are none if tiles hold whole lattices.
  int right = 0;
  int levels = 2;  // Even.
  bool teams = false;
};

// For the strands of `range`, whose other fields it ignores.
Tiles choose_tiles(Layout const& layout, Tiles const& range, Tiling const& wish);

}  // namespace yoke::tasep
