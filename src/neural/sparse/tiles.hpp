#pragma once

#include "pieces.hpp"
#include "step.hpp"

// A tile is a run of pieces whose sums fill a team's scratch memory. Its connections lie in the
// order of their sources, so that neighbouring lanes gather from the same cache lines. Integer sums
// allow any order.
namespace yoke::neural {

struct Tile {
  int first_piece, pieces;
  Index start, end;  // Of its entries.
};

// An entry is a piece of the tile in its low bits, and above them a source within a block of
// neurons. A group of entries shares its block. Padding has weight 0. A warp takes a run of groups,
// which is stored so that each lane finds its own entries side by side.
struct TileFormat {
  static constexpr int piece_bits = 14;
  static constexpr int block_bits = 32 - piece_bits;
  static constexpr int group = 32;
  static constexpr int groups_of_run = 8;
  static constexpr int run = groups_of_run * group;
  static constexpr int gpu_team = 1024;
  static constexpr int piece_bytes = 5;  // Of scratch memory.
  static constexpr int most_pieces = team_scratch_bytes / piece_bytes / group * group;
  static_assert(most_pieces <= 1 << piece_bits);

  // Where an entry's word or weight is stored, if a lane reads `together` of them at once.
  static YOKE_INLINE Index stored_at(Index entry, int together) {
    int const span = together * group;
    return entry / span * span + entry % group * together + entry % span / group;
  }
};

// Tiles of equal work, in whole waves of the device. Each has room for the worst padding.
std::vector<Tile> cut_into_tiles(WiringStats const& stats, int multiprocessors);

template <class Value>
struct Tiles : TileFormat {
  Tiles(Exec const& exec, WiringStats const& stats, Pieces const& wiring,
        std::vector<Tile> const& plan, Arithmetic<Value> const& arithmetic);

  [[nodiscard]] double bytes() const { return bytes_of(tiles, entries, weights, blocks); }

  DeviceVector<Tile> tiles;
  DeviceVector<std::uint32_t> entries;
  DeviceVector<Value> weights;
  DeviceVector<std::uint16_t> blocks;  // (group)
  int largest_tile = 0;                // Pieces.
};

// Leaves the long neurons to join_pieces().
template <class Value>
void step_tiles(Exec const& exec, Tiles<Value> const& tiles, Step<Value> const& step);

}  // namespace yoke::neural
