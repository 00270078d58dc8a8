#include "tiles.hpp"

#include <algorithm>

namespace yoke::neural {
namespace {

// A counting sort of the tiles' connections by source, `at_once` tiles at a time. A bucket spans so
// few sources that the order within it does not matter.
template <class Value>
struct Sort : TileFormat {
  Sort(Exec const& exec, Tiles<Value> const& filled, WiringStats const& stats)
      : tiles(filled), blocks(math::divide_up(stats.neurons, 1 << block_bits)) {
    constexpr Index most_buckets = 1 << 22;
    Index const tile_count = filled.tiles.size();
    Index const usual_entries = stats.connections / tile_count;
    while (bucket_bits < block_bits && stats.neurons >> bucket_bits > usual_entries) ++bucket_bits;
    buckets = math::divide_up(stats.neurons, 1 << bucket_bits);
    at_once = static_cast<int>(std::clamp<Index>(most_buckets / buckets, 1, tile_count));
    in_block = DeviceMatrix<int>(labelled(exec, "yoke::neural::in_block"), at_once, buckets);
    in_tile = DeviceMatrix<int>(labelled(exec, "yoke::neural::in_tile"), at_once, blocks);
  }

  // Turns the buckets' sizes into offsets, by exclusive prefix sums.
  void place(Exec const& exec, int first, int count) const {
    Sort const sort = *this;
    Kokkos::parallel_for(
        "yoke::neural::place_buckets", Range(exec, 0, Index{count} * blocks),
        KOKKOS_LAMBDA(Index i) {
          Index const index = i / sort.blocks;
          auto const block = static_cast<int>(i % sort.blocks);
          int const of_block = 1 << (block_bits - sort.bucket_bits);
          int total = 0;
          for (int bucket = block * of_block;
               bucket < (block + 1) * of_block && bucket < sort.buckets; ++bucket) {
            int const size = sort.in_block(index, bucket);
            sort.in_block(index, bucket) = total;
            total += size;
          }
          sort.in_tile(index, block) = round_up(total, group);
        });
    Kokkos::parallel_for(
        "yoke::neural::place_blocks", Range(exec, 0, count), KOKKOS_LAMBDA(Index index) {
          int total = 0;
          for (int block = 0; block < sort.blocks; ++block) {
            int const size = sort.in_tile(index, block);
            sort.in_tile(index, block) = total;
            total += size;
          }
          Tile& tile = sort.tiles.tiles(first + index);
          tile.end = tile.start + round_up(total, run);
        });
  }

  void fill(Exec const& exec, Pieces const& wiring, Arithmetic<Value> const& arithmetic) const {
    Sort const sort = *this;
    // Each lane's padding adds its zeros to a different sum, since atomics on one would serialise.
    Kokkos::parallel_for(
        "yoke::neural::pad_tiles", Range(exec, 0, tiles.entries.size()), KOKKOS_LAMBDA(Index at) {
          sort.tiles.entries(stored_at(at, groups_of_run / 2)) = at % group;
        });
    for (int first = 0; first < tiles.tiles.extent_int(0); first += at_once) {
      int const count = std::min(at_once, tiles.tiles.extent_int(0) - first);
      Kokkos::deep_copy(exec, in_block, 0);
      for_connections(
          exec, wiring, tiles.tiles, first, count,
          KOKKOS_LAMBDA(int index, int, Connection const& connection) {
            Kokkos::atomic_add(&sort.in_block(index, connection.source >> sort.bucket_bits), 1);
          });
      place(exec, first, count);
      for_connections(
          exec, wiring, tiles.tiles, first, count,
          KOKKOS_LAMBDA(int index, int piece, Connection const& connection) {
            int const source = connection.source;
            int* const next = &sort.in_block(index, source >> sort.bucket_bits);
            Index const at = sort.tiles.tiles(first + index).start +
                             sort.in_tile(index, source >> block_bits) +
                             Kokkos::atomic_fetch_add(next, 1);
            sort.tiles.entries(stored_at(at, groups_of_run / 2)) =
                static_cast<std::uint32_t>(source) << piece_bits | piece;
            sort.tiles.weights(stored_at(at, groups_of_run)) = arithmetic.weight(connection.weight);
            if (at % group == 0) sort.tiles.blocks(at / group) = source >> block_bits;
          });
    }
    exec.fence();  // The buckets are freed next.
  }

  Tiles<Value> tiles;
  int blocks;
  int bucket_bits = 4;
  int buckets, at_once;
  DeviceMatrix<int> in_block;  // (tile, bucket)
  DeviceMatrix<int> in_tile;   // (tile, block)
};

}  // namespace

std::vector<Tile> cut_into_tiles(WiringStats const& stats, int multiprocessors) {
  constexpr int most_pieces = TileFormat::most_pieces;
  constexpr Index least_work = 4096;
  Index const work = stats.connections + stats.pieces();
  // Leaves 2% slack, so that tiles of short pieces are also cut by work and not by piece count.
  Index const waves =
      math::divide_up(stats.pieces(), Index{multiprocessors} * most_pieces * 49 / 50);
  // Every tile rereads the values, so slightly fewer tiles with fuller teams are faster.
  constexpr Index of_team = TileFormat::gpu_team * TileFormat::groups_of_run - piece_inputs;
  Index const full_teams = math::divide_up(stats.connections, of_team);
  bool const fill_teams = full_teams < multiprocessors && 4 * full_teams > 3 * multiprocessors;
  Index const share = std::max(
      least_work, math::divide_up(work, fill_teams ? full_teams : waves * multiprocessors));
  Index const blocks = math::divide_up(stats.neurons, 1 << TileFormat::block_bits);

  std::vector<Tile> tiles;
  for (int piece = 0; piece < stats.pieces();) {
    Index const start = tiles.empty() ? 0 : tiles.back().end;
    int const first = piece;
    Index entries = 0;
    while (piece < stats.pieces() && piece - first < most_pieces &&
           entries + piece - first < share) {
      entries += stats.lengths[piece++];
    }
    Index const room = entries + (TileFormat::group - 1) * std::min(blocks, entries);
    tiles.push_back({first, piece - first, start,
                     start + math::divide_up(room, TileFormat::run) * TileFormat::run});
  }
  return tiles;
}

template <class Value>
Tiles<Value>::Tiles(Exec const& exec, WiringStats const& stats, Pieces const& wiring,
                    std::vector<Tile> const& plan, Arithmetic<Value> const& arithmetic)
    : tiles(copied(exec, "yoke::neural::tiles", plan)),
      entries(labelled(exec, "yoke::neural::entries"), plan.back().end),
      weights(labelled(exec, "yoke::neural::weights"), plan.back().end),
      blocks(labelled(exec, "yoke::neural::blocks"), plan.back().end / group) {
  for (Tile const& tile : plan) largest_tile = std::max(largest_tile, tile.pieces);
  Sort<Value>(exec, *this, stats).fill(exec, wiring, arithmetic);
}

template struct Tiles<std::int16_t>;
template struct Tiles<std::int8_t>;

}  // namespace yoke::neural
