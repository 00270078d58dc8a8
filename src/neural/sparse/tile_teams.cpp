#include "tiles.hpp"
#include "transfer/launch.hpp"
#include "yoke/core/detail/packed.hpp"

namespace yoke::neural {
namespace {

constexpr int team_size = team_threads(TileFormat::gpu_team);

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

// One lane's entries of a run, one from each group. The instruction count matters here: a step of
// 1e6 connections has time for about 30 instructions per connection.
struct Share : TileFormat {
  Share() = default;

  // `share` counts from the start of the first tile.
  template <class Value>
  YOKE_INLINE Share(Tiles<Value> const& tiles, std::size_t share) {
    using Entries = Packed<std::uint32_t, groups_of_run / 2>;
    Entries const* const first = Entries::at(tiles.entries.data()) + share + share / group * group;
    Entries const entries[] = {streamed(first), streamed(first + group)};
    auto const weights = NarrowWords<Value>::load(tiles.weights.data(), share);
    auto const blocks = NarrowWords<std::uint16_t>::load(tiles.blocks.data(), share / group);
    YOKE_UNROLLED
    for (int i = 0; i < groups_of_run; ++i) {
      std::uint32_t const entry = entries[i / Entries::size][i % Entries::size];
      source[i] = (std::uint64_t{blocks[i]} << 32U | entry) >> piece_bits;
      weight_and_piece[i] = weights[i] * 65536 | static_cast<int>(entry % (1U << piece_bits));
    }
  }

  // Stops the compiler from deferring the unpacking until the first use.
  YOKE_INLINE void await_loads() {
    YOKE_UNROLLED
    for (int i = 0; i < groups_of_run; ++i) {
      compute_now(source[i]);
      compute_now(weight_and_piece[i]);
    }
  }

  template <class Value>
  YOKE_INLINE void add_to(WideSums const& sums, Value const* values) const {
    int product[groups_of_run];
    YOKE_UNROLLED
    for (int i = 0; i < groups_of_run; ++i)
      product[i] = (weight_and_piece[i] >> 16) * coherent(values + source[i]);
    std::uint32_t wrapped = 0;
    YOKE_UNROLLED
    for (int i = 0; i < groups_of_run; ++i)
      wrapped = wrapped << 1U | sums.add(weight_and_piece[i] & 0xffff, product[i]);
    if (wrapped == 0) return;
    YOKE_UNROLLED
    for (int i = groups_of_run - 1; i >= 0; --i, wrapped >>= 1U) {
      if ((wrapped & 1U) != 0) sums.count_wrap(weight_and_piece[i] & 0xffff, product[i]);
    }
  }

  std::uint32_t source[groups_of_run] = {};
  int weight_and_piece[groups_of_run] = {};
};

template <class Value>
struct StepTile : TileFormat {
  Tiles<Value> tiles;
  Step<Value> step;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int sum_count() const {
    return round_up(tiles.largest_tile, group);
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int scratch_bytes() const {
    return sum_count() * piece_bytes;
  }

  YOKE_INLINE void deliver(Tile const& tile, WideSums const& sums, int thread) const {
    YOKE_ROLLED
    for (int piece = thread; piece < tile.pieces; piece += team_size) {
      step.deliver(tile.first_piece + piece, sums.total(piece));
    }
  }

  YOKE_INLINE void deliver_plainly(Tile const& tile, WideSums const& sums, int thread) const {
    step.arithmetic.with_activation([&](auto activation) {
      YOKE_ROLLED
      for (int piece = thread; piece < tile.pieces; piece += team_size) {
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
    for (int piece = thread; piece < sum_count(); piece += team_size) sums.clear(piece);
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
    for (int share = thread + team_size; share < shares; share += team_size) {
      Share(tiles, first + share).add_to(sums, step.from);
    }
    quick_barrier(team);
    plain ? deliver_plainly(tile, sums, thread) : deliver(tile, sums, thread);
    quick_barrier(team);  // The scratch may serve another tile next.
  }
};

}  // namespace

template <class Value>
void step_tiles(Exec const& exec, Tiles<Value> const& tiles, Step<Value> const& step) {
  StepTile<Value> const kernel{{}, tiles, step};
  // Two teams fit on a multiprocessor, so that the next step's can start during this step's.
  transfer::launch_with_occupancy<team_size, 2>(
      "yoke::neural::step_tiles", exec, tiles.tiles.extent_int(0), kernel.scratch_bytes(), kernel);
}

template void step_tiles(Exec const&, Tiles<std::int16_t> const&, Step<std::int16_t> const&);
template void step_tiles(Exec const&, Tiles<std::int8_t> const&, Step<std::int8_t> const&);

}  // namespace yoke::neural
