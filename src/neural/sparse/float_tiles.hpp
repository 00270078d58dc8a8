#pragma once

#include "slices.hpp"

// Tiles for floats, whose sums must keep their order. A team gathers the values for a range of
// slices, sorted by source so that neighbouring lanes share cache lines, and puts each in its slot
// of scratch memory. Each lane then sums its own slots in the order that the slices give.
namespace yoke::neural {

struct FloatTiles {
  // An entry packs a scratch slot into its low bits, and a source neuron above them.
  static constexpr int slot_bits = 13;
  static constexpr int most_slots = 1 << slot_bits;
  static constexpr int most_neurons = 1 << (32 - slot_bits);
  static constexpr Index most_connections = 30'000'000;  // They are sorted on the host.
  static_assert(most_slots * sizeof(float) <= team_scratch_bytes);

  struct Tile {
    int first_lane, lanes;
    Index start;  // The offset of the tile's entries and weights.
    int slots;
  };

  FloatTiles(Exec const& exec, WholeSlices<float> const& slices, int multiprocessors);

  [[nodiscard]] double bytes() const { return bytes_of(tiles, starts, pieces, entries, weights); }

  DeviceVector<Tile const> tiles;
  DeviceVector<Index const> starts;  // `starts`, `pieces` and `weights` are shared with the slices.
  DeviceVector<int const> pieces;
  DeviceVector<std::uint32_t const> entries;
  DeviceVector<float const> weights;
};

// Queues one step. The caller must then call join_pieces() to finish the long neurons.
void step_float_tiles(Exec const& exec, FloatTiles const& tiles, Step<float> const& step);

}  // namespace yoke::neural
