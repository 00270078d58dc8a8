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
    std::int64_t const first = std::int64_t{tile} * owned;
    std::int64_t const last =
        first + owned < layout.all_strands() ? first + owned : layout.all_strands();
    int const before = static_cast<std::uint32_t>(first) % layout.strands;
    int const after = layout.strands - 1 - static_cast<std::uint32_t>(last - 1) % layout.strands;
    return {first - (before < left ? before : left), first, last,
            last + (after < right ? after : right)};
  }

  [[nodiscard]] int width() const { return left + owned + right; }
  [[nodiscard]] int count(Layout const& layout) const {
    return static_cast<int>((layout.all_strands() + owned - 1) / owned);
  }

  // How many of a cell's bonds one pass touches.
  [[nodiscard]] YOKE_INLINE int phases(int period) const {
    return levels < period ? levels : period;
  }

  int owned = 1;
  int left = 0;  // The halos. There are none if tiles hold whole lattices.
  int right = 0;
  int levels = 2;  // Even.
  bool teams = false;
};

Tiles choose_tiles(Layout const& layout, Tiling const& wish);

}  // namespace yoke::tasep
