#pragma once

#include "slices.hpp"

// Tiles for floats, whose sums must keep their order. A team gathers the values of a run of slices
// in the order of their sources, so that neighbouring lanes share cache lines, and puts each in its
// slot of scratch memory. Then each lane sums its own slots in the order of the slices.
namespace yoke::neural {

struct FloatTiles {
  // An entry is a slot of its tile in the low bits, and a source above them.
  static constexpr int slot_bits = 13;
  static constexpr int most_slots = 1 << slot_bits;
  static constexpr int most_neurons = 1 << (32 - slot_bits);
  static constexpr Index most_connections = 30'000'000;  // They are sorted on the host.
  static_assert(most_slots * sizeof(float) <= team_scratch_bytes);

  struct Tile {
    int first_lane, lanes;
    Index start;  // Of its entries and its weights.
    int slots;
  };

  FloatTiles(Exec const& exec, WholeSlices<float> const& slices, int multiprocessors);

  [[nodiscard]] double bytes() const { return bytes_of(tiles, starts, pieces, entries, weights); }

  DeviceVector<Tile const> tiles;
  DeviceVector<Index const> starts;  // These two and the weights are those of the slices.
  DeviceVector<int const> pieces;
  DeviceVector<std::uint32_t const> entries;
  DeviceVector<float const> weights;
};

// Leaves the long neurons to join_pieces().
void step_float_tiles(Exec const& exec, FloatTiles const& tiles, Step<float> const& step);

}  // namespace yoke::neural
