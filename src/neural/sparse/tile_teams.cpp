#include "tiles.hpp"
#include "yoke/core/several.hpp"

namespace yoke::neural {
namespace {

// A piece's sum in scratch memory, where only 32 bits add atomically: a word that wraps, and a byte
// that counts how often. A piece is too short to overflow that byte.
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

// A narrow number for each group of a run. As words, they keep to a few registers.
template <class Narrow>
struct Packed {
  static constexpr int in_word = 4 / sizeof(Narrow);
  using Words = Several<std::uint32_t, TileFormat::groups_of_run / in_word>;

  static YOKE_INLINE Packed load(Narrow const* all, std::size_t index) {
    return {streamed(reinterpret_cast<Words const*>(all) + index)};
  }

  YOKE_INLINE Narrow operator[](int i) const {
    return static_cast<Narrow>(words[i / in_word] >> (8 * sizeof(Narrow) * (i % in_word)));
  }

  Words words;
};

template <class Value, int gpu_team, int early_count>
struct StepTile : TileFormat {
  static constexpr int team_size = device_is_host ? 1 : gpu_team;
  Tiles<Value> tiles;
  Step<Value> step;

  // A lane's entry from each group of a run. Instructions count here: a step of 1e6 connections has
  // time for some 30 each.
  struct Share {
    using Entries = Several<std::uint32_t, groups_of_run / 2>;
    Entries entries[2];
    Packed<Value> weights;
    Packed<std::uint16_t> blocks;

    [[nodiscard]] YOKE_INLINE std::uint32_t entry(int i) const {
      return entries[i / Entries::size][i % Entries::size];
    }
    [[nodiscard]] YOKE_INLINE int piece(int i) const { return entry(i) % (1U << piece_bits); }
    [[nodiscard]] YOKE_INLINE std::uint32_t source(int i) const {
      return (std::uint64_t{blocks[i]} << 32U | entry(i)) >> piece_bits;
    }
  };

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int sum_count() const {
    return round_up(tiles.largest_tile, group);
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int scratch_bytes() const {
    return sum_count() * piece_bytes;
  }

  // Shares are numbered through all tiles.
  [[nodiscard]] YOKE_INLINE Share load(std::size_t share) const {
    auto const* const entries =
        Share::Entries::at(tiles.entries.data()) + share + share / group * group;
    return {{streamed(entries), streamed(entries + group)},
            Packed<Value>::load(tiles.weights.data(), share),
            Packed<std::uint16_t>::load(tiles.blocks.data(), share / group)};
  }

  YOKE_INLINE void add(Share const& share, WideSums const& sums) const {
    int product[groups_of_run];
    YOKE_UNROLLED
    for (int i = 0; i < groups_of_run; ++i)
      product[i] = share.weights[i] * coherent(step.from + share.source(i));
    std::uint32_t wrapped = 0;
    YOKE_UNROLLED
    for (int i = 0; i < groups_of_run; ++i)
      wrapped = wrapped << 1U | sums.add(share.piece(i), product[i]);
    if (wrapped == 0) return;
    YOKE_UNROLLED
    for (int i = groups_of_run - 1; i >= 0; --i, wrapped >>= 1U) {
      if ((wrapped & 1U) != 0) sums.count_wrap(share.piece(i), product[i]);
    }
  }

  KOKKOS_INLINE_FUNCTION void operator()(Team const& team) const {
    let_next_kernel_start();
    Tile const tile = tiles.tiles(team.league_rank());
    int const thread = team.team_rank();
    WideSums const sums(static_cast<int*>(team.team_shmem().get_shmem(scratch_bytes())),
                        sum_count());
    std::size_t const first = static_cast<std::size_t>(tile.start) / groups_of_run;
    int const shares = static_cast<int>(tile.end - tile.start) / groups_of_run;
    Share early[early_count] = {};
    YOKE_UNROLLED
    for (int i = 0; i < early_count; ++i)
      if (thread + i * team_size < shares) early[i] = load(first + thread + i * team_size);
    YOKE_ROLLED
    for (int piece = thread; piece < tile.pieces; piece += team_size) sums.clear(piece);
    team.team_barrier();

    await_previous_kernel();
    YOKE_UNROLLED
    for (int i = 0; i < early_count; ++i)
      if (thread + i * team_size < shares) add(early[i], sums);
    YOKE_ROLLED
    for (int share = thread + early_count * team_size; share < shares; share += team_size)
      add(load(first + share), sums);
    team.team_barrier();

    YOKE_ROLLED
    for (int piece = thread; piece < tile.pieces; piece += team_size) {
      step.deliver(tile.first_piece + piece, sums.total(piece));
    }
    team.team_barrier();  // The scratch may serve another tile next.
  }
};

}  // namespace

template <class Value, int T, int B, int E>
void launch(Exec const& exec, Tiles<Value> const& tiles, Step<Value> const& step) {
  StepTile<Value, T, E> const kernel{{}, tiles, step};
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<T, B>>;
  auto const policy = Policy(exec, tiles.tiles.extent_int(0), kernel.team_size)
                          .set_scratch_size(0, Kokkos::PerTeam(kernel.scratch_bytes()));
  Kokkos::parallel_for("yoke::neural::step_tiles", by_argument(policy), kernel);
}

template <class Value>
void step_tiles(Exec const& exec, Tiles<Value> const& tiles, Step<Value> const& step) {
  static char const v = std::getenv("TUNE_V") ? *std::getenv("TUNE_V") : 'A';
  if (v == 'A') launch<Value, 1024, 2, 1>(exec, tiles, step);
  if (v == 'B') launch<Value, 512, 2, 2>(exec, tiles, step);
  if (v == 'C') launch<Value, 512, 3, 1>(exec, tiles, step);
  if (v == 'D') launch<Value, 1024, 1, 1>(exec, tiles, step);
}

template void step_tiles(Exec const&, Tiles<std::int16_t> const&, Step<std::int16_t> const&);
template void step_tiles(Exec const&, Tiles<std::int8_t> const&, Step<std::int8_t> const&);

}  // namespace yoke::neural
