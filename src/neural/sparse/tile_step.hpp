#pragma once

#include "tiles.hpp"
#include "transfer/launch.hpp"
#include "yoke/core/detail/packed.hpp"

// The kernel that sums a tile's connections in scratch memory, however they are stored.
namespace yoke::neural {

constexpr int tile_team = team_threads(TileFormat::gpu_team);

// The pieces' sums in scratch memory, where atomic adds have only 32 bits. Each is a word that may
// overflow, and a byte that counts its overflows. A piece is too short to overflow that byte.
class WideSums {
 public:
  KOKKOS_INLINE_FUNCTION WideSums(int* scratch, int pieces)
      : low_(scratch), wraps_(scratch + pieces) {}

  YOKE_INLINE void clear(unsigned piece) const {
    low_[piece] = 0;
    if (piece % 4 == 0) wraps_[piece / 4] = no_wraps * 0x01010101;
  }

  // Returns 1 if the word wrapped, and otherwise 0.
  [[nodiscard]] YOKE_INLINE std::uint32_t add(int piece, int product) const {
    auto const before = static_cast<std::uint32_t>(add_in_team(low_ + piece, product));
    std::uint32_t const after = before + product;
    return ((before ^ after) & (product ^ after)) >> 31U;
  }

  YOKE_INLINE void count_wrap(unsigned piece, int product) const {
    add_in_team(wraps_ + piece / 4, (product > 0 ? 1 : -1) * (1 << 8 * (piece % 4)));
  }

  // Adds a lane's products, each to the sum of piece_of(its index).
  template <class PieceOf>
  YOKE_INLINE void add_all(int const* product, PieceOf const& piece_of) const {
    constexpr int count = TileFormat::groups_of_run;
    std::uint32_t wrapped = 0;
    YOKE_UNROLLED
    for (int i = 0; i < count; ++i) wrapped = wrapped << 1U | add(piece_of(i), product[i]);
    if (wrapped == 0) return;
    YOKE_UNROLLED
    for (int i = count - 1; i >= 0; --i, wrapped >>= 1U) {
      if ((wrapped & 1U) != 0) count_wrap(piece_of(i), product[i]);
    }
  }

  [[nodiscard]] YOKE_INLINE std::int64_t total(unsigned piece) const {
    int const wraps = (wraps_[piece / 4] >> 8 * (piece % 4) & 0xff) - no_wraps;
    return wraps * (std::int64_t{1} << 32) + low_[piece];
  }

 private:
  static constexpr int no_wraps = 64;
  static_assert(piece_inputs / 4 < no_wraps);

  int* low_;
  int* wraps_;
};

// One 8- or 16-bit number for each group of a run, packed into words to save registers.
template <class Narrow>
struct NarrowWords {
  static constexpr int in_word = 4 / sizeof(Narrow);
  using Words = Packed<std::uint32_t, TileFormat::groups_of_run / in_word>;

  static YOKE_INLINE NarrowWords load(Narrow const* all, std::size_t index) {
    return {streamed(reinterpret_cast<Words const*>(all) + index)};
  }

  YOKE_INLINE Narrow operator[](int i) const {
    return static_cast<Narrow>(words[i / in_word] >> (8 * sizeof(Narrow) * (i % in_word)));
  }

  Words words;
};

// `Share` is the eight connections that a lane loads from `Storage` at once.
template <class Value, class Storage, class Share>
struct StepTile : TileFormat {
  Storage tiles;
  Step<Value> step;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int sum_count() const {
    return round_up(tiles.largest_tile, group);
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int scratch_bytes() const {
    return sum_count() * piece_bytes;
  }

  YOKE_INLINE void deliver(Tile const& tile, WideSums const& sums, int thread) const {
    YOKE_ROLLED
    for (int piece = thread; piece < tile.pieces; piece += tile_team) {
      step.deliver(tile.first_piece + piece, sums.total(piece));
    }
  }

  YOKE_INLINE void deliver_plainly(Tile const& tile, WideSums const& sums, int thread) const {
    step.arithmetic.with_activation([&](auto activation) {
      YOKE_ROLLED
      for (int piece = thread; piece < tile.pieces; piece += tile_team) {
        step.to[tile.first_piece + piece] =
            step.arithmetic.next(activation, sums.total(piece), step.bias);
      }
    });
  }

  // Work that needs no values overlaps the previous step's kernel (programmatic dependent launch).
  KOKKOS_INLINE_FUNCTION void operator()(Team const& team) const {
    Tile const tile = tiles.tiles(team.league_rank());
    int const thread = team.team_rank();
    WideSums const sums(static_cast<int*>(team.team_shmem().get_shmem(scratch_bytes())),
                        sum_count());
    std::size_t const first = static_cast<std::size_t>(tile.start) / groups_of_run;
    int const shares = static_cast<int>(tile.end - tile.start) / groups_of_run;
    YOKE_ROLLED
    for (int piece = thread; piece < sum_count(); piece += tile_team) sums.clear(piece);
    Share early;
    if (thread < shares) early = Share(tiles, first + thread);
    bool const plain = step.biases == nullptr &&
                       step.are_plain(tile.first_piece, tile.first_piece + tile.pieces - 1);
    early.await_loads();
    quick_barrier(team);

    await_previous_kernel();
    let_next_kernel_start();  // Any sooner, and its preloads would delay these gathers.
    if (thread < shares) early.add_to(sums, step.from);
    YOKE_ROLLED
    for (int share = thread + tile_team; share < shares; share += tile_team) {
      Share(tiles, first + share).add_to(sums, step.from);
    }
    quick_barrier(team);
    plain ? deliver_plainly(tile, sums, thread) : deliver(tile, sums, thread);
    quick_barrier(team);  // The scratch may serve another tile next.
  }

  // Two teams fit on a multiprocessor, so that the next step's can start during this step's.
  void launch(Exec const& exec, char const* label) const {
    transfer::launch_with_occupancy<tile_team, 2>(label, exec, tiles.tiles.extent_int(0),
                                                  scratch_bytes(), *this);
  }
};

}  // namespace yoke::neural
