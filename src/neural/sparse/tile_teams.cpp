#include "tiles.hpp"

namespace yoke::neural {
namespace {

constexpr int team_size = device_is_host ? 1 : 1024;
constexpr int in_flight = 8;  // Gathers of a thread.

// A piece's sum in scratch memory, where only 32 bits add atomically: a word that wraps, and a byte
// that counts how often. A piece is too short to overflow that byte.
class WideSums {
 public:
  KOKKOS_INLINE_FUNCTION WideSums(int* scratch, int pieces)
      : low_(scratch), wraps_(scratch + pieces) {}

  YOKE_INLINE void clear(int piece) const {
    low_[piece] = 0;
    if (piece % 4 == 0) wraps_[piece / 4] = no_wraps * 0x01010101;
  }

  // Returns the word as it was.
  [[nodiscard]] YOKE_INLINE int add(int piece, int product) const {
    return add_in_team(low_ + piece, product);
  }

  static YOKE_INLINE bool wrapped(int before, int product) {
    auto const after = static_cast<int>(static_cast<std::uint32_t>(before) + product);
    return ((before ^ after) & (product ^ after)) < 0;
  }

  YOKE_INLINE void count_wrap(int piece, int product) const {
    add_in_team(wraps_ + piece / 4, (product > 0 ? 1 : -1) * (1 << 8 * (piece % 4)));
  }

  [[nodiscard]] YOKE_INLINE std::int64_t total(int piece) const {
    int const wraps = (wraps_[piece / 4] >> 8 * (piece % 4) & 0xff) - no_wraps;
    return wraps * (std::int64_t{1} << 32) + low_[piece];
  }

 private:
  static constexpr int no_wraps = 64;
  static_assert(piece_inputs / 4 < no_wraps);

  int* low_;
  int* wraps_;
};

template <class Value>
struct StepTile : TileFormat {
  Tiles<Value> tiles;
  Step<Value> step;

  // A thread's next connections. Two words each leave registers for two teams a multiprocessor.
  struct Batch {
    int source[in_flight];
    int weight_and_piece[in_flight];
  };

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int scratch_bytes() const {
    return round_up(tiles.largest_tile, 4) * piece_bytes;
  }

  [[nodiscard]] YOKE_INLINE Batch load(Index first, int left) const {
    std::uint32_t const* const entries = tiles.entries.data() + first;
    Value const* const weights = tiles.weights.data() + first;
    std::uint16_t const* const blocks = tiles.blocks.data();
    Batch batch = {};
    YOKE_UNROLLED
    for (int i = 0; i < in_flight; ++i) {
      if (i * team_size >= left) continue;
      std::uint32_t const entry = streamed(entries + i * team_size);
      int const block = blocks[static_cast<std::size_t>(first + i * team_size) / group];
      batch.source[i] = block << block_bits | static_cast<int>(entry >> piece_bits);
      batch.weight_and_piece[i] = streamed(weights + i * team_size) * 65536 +
                                  static_cast<int>(entry & ((1U << piece_bits) - 1));
    }
    return batch;
  }

  YOKE_INLINE void add(Batch const& batch, WideSums const& sums) const {
    int value[in_flight];
    YOKE_UNROLLED
    for (int i = 0; i < in_flight; ++i) value[i] = coherent(step.from + batch.source[i]);
    YOKE_UNROLLED
    for (int i = 0; i < in_flight; ++i) {
      int const piece = batch.weight_and_piece[i] & 0xffff;
      int const product = (batch.weight_and_piece[i] >> 16) * value[i];
      if (product == 0) continue;  // Padding would queue at one word.
      int const before = sums.add(piece, product);
      if (sizeof(Value) > 1 && WideSums::wrapped(before, product)) sums.count_wrap(piece, product);
    }
  }

  KOKKOS_INLINE_FUNCTION void operator()(Team const& team) const {
    let_next_kernel_start();
    Tile const tile = tiles.tiles(team.league_rank());
    int const thread = team.team_rank();
    WideSums const sums(static_cast<int*>(team.team_shmem().get_shmem(scratch_bytes())),
                        tiles.largest_tile);
    Index first = tile.start + thread;
    auto left = static_cast<int>(tile.end - first);
    Batch batch = load(first, left);
    for (int piece = thread; piece < tile.pieces; piece += team_size) sums.clear(piece);
    team.team_barrier();

    await_previous_kernel();
    add(batch, sums);
    YOKE_ROLLED
    while (left > in_flight * team_size) {
      first += in_flight * team_size;
      left -= in_flight * team_size;
      add(load(first, left), sums);
    }
    team.team_barrier();

    YOKE_ROLLED
    for (int piece = thread; piece < tile.pieces; piece += team_size) {
      step.deliver(tile.first_piece + piece, sums.total(piece));
    }
    team.team_barrier();  // The scratch may serve another tile next.
  }
};

}  // namespace

template <class Value>
void step_tiles(Exec const& exec, Tiles<Value> const& tiles, Step<Value> const& step) {
  StepTile<Value> const kernel{{}, tiles, step};
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<team_size, 2>>;
  auto const policy = Policy(exec, tiles.tiles.extent_int(0), team_size)
                          .set_scratch_size(0, Kokkos::PerTeam(kernel.scratch_bytes()));
  Kokkos::parallel_for("yoke::neural::step_tiles", by_argument(policy), kernel);
}

template void step_tiles(Exec const&, Tiles<std::int16_t> const&, Step<std::int16_t> const&);
template void step_tiles(Exec const&, Tiles<std::int8_t> const&, Step<std::int8_t> const&);

}  // namespace yoke::neural
