#include "tile_step.hpp"

namespace yoke::neural {
namespace {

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
    sums.add_all(product, [&](int i) { return weight_and_piece[i] & 0xffff; });
  }

  std::uint32_t source[groups_of_run] = {};
  int weight_and_piece[groups_of_run] = {};
};

}  // namespace

template <class Value>
void step_tiles(Exec const& exec, Tiles<Value> const& tiles, Step<Value> const& step) {
  StepTile<Value, Tiles<Value>, Share>{{}, tiles, step}.launch(exec, "yoke::neural::step_tiles");
}

template void step_tiles(Exec const&, Tiles<std::int16_t> const&, Step<std::int16_t> const&);
template void step_tiles(Exec const&, Tiles<std::int8_t> const&, Step<std::int8_t> const&);

}  // namespace yoke::neural
