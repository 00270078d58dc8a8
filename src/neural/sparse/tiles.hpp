#pragma once

#include "step.hpp"

// A tile is a range of pieces whose sums fit in a team's scratch memory. Its connections are sorted
// by source, so that neighbouring lanes gather from the same cache lines. Only integer sums allow
// such reordering; see float_tiles.hpp for floats.
namespace yoke::neural {

struct Tile {
  int first_piece, pieces;
  Index start, end;  // The range of the tile's entries.
};

// An entry packs a piece of the tile into its low bits, and above them a source's offset in a block
// of neurons. The 32 entries of a group share one block. Padding has weight 0. A warp processes a
// run of 8 groups, which is transposed so that each lane's entries are contiguous.
struct TileFormat {
  static constexpr int piece_bits = 14;
  static constexpr int block_bits = 32 - piece_bits;
  static constexpr int group = 32;
  static constexpr int groups_of_run = 8;
  static constexpr int run = groups_of_run * group;
  static constexpr int gpu_team = 1024;
  static constexpr int piece_bytes = 5;  // The scratch memory for one piece's sum.
  static constexpr int most_pieces = team_scratch_bytes / piece_bytes / group * group;
  static_assert(most_pieces <= 1 << piece_bits);

  // Where an entry or its weight is stored, if a lane loads `together` of them at once.
  static YOKE_INLINE Index stored_at(Index entry, int together) {
    int const span = together * group;
    return entry / span * span + entry % group * together + entry % span / group;
  }
};

// Plans tiles of equal work, in whole waves over the multiprocessors, with room for any padding.
std::vector<Tile> cut_into_tiles(WiringStats const& stats, int multiprocessors);

// Calls visit(tile index - first, piece within the tile, connection) for `count` tiles.
template <class Visit>
void for_connections(Exec const& exec, Pieces const& wiring, DeviceVector<Tile> const& list,
                     int first, int count, Visit const& visit) {
  constexpr int most = TileFormat::most_pieces;
  Kokkos::parallel_for(
      "yoke::neural::sort_connections", Range(exec, 0, Index{count} * most),
      KOKKOS_LAMBDA(Index i) {
        auto const index = static_cast<int>(i / most);
        auto const piece = static_cast<int>(i % most);
        Tile const& tile = list(first + index);
        if (piece >= tile.pieces) return;
        wiring.for_inputs(tile.first_piece + piece, [&](int, Connection const& connection) {
          visit(index, piece, connection);
        });
      });
}

template <class Value>
struct Tiles : TileFormat {
  Tiles(Exec const& exec, WiringStats const& stats, Pieces const& wiring,
        std::vector<Tile> const& plan, Arithmetic<Value> const& arithmetic);

  [[nodiscard]] double bytes() const { return bytes_of(tiles, entries, weights, blocks); }

  DeviceVector<Tile> tiles;
  DeviceVector<std::uint32_t> entries;
  DeviceVector<Value> weights;
  DeviceVector<std::uint16_t> blocks;  // (group)
  int largest_tile = 0;                // In pieces.
};

// Queues one step. The caller must then call join_pieces() to finish the long neurons.
template <class Value>
void step_tiles(Exec const& exec, Tiles<Value> const& tiles, Step<Value> const& step);

}  // namespace yoke::neural
