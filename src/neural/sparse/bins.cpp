#include "bins.hpp"

#include <algorithm>
#include <climits>

#include "requirements.hpp"
#include "tile_step.hpp"

namespace yoke::neural {
namespace {

constexpr int lane_entries = TileFormat::groups_of_run;
constexpr int most_block_size = team_scratch_bytes / 2 / lane_entries * lane_entries;

std::vector<int> count_connections(Exec const& exec, Pieces const& wiring,
                                   std::vector<Tile> const& tiles, int blocks, int block_size) {
  DeviceMatrix<int> const counts(labelled(exec, "yoke::neural::bin_sizes"), tiles.size(), blocks);
  auto const list = copied(exec, "yoke::neural::tiles", tiles);
  for_connections(
      exec, wiring, list, 0, list.extent_int(0),
      KOKKOS_LAMBDA(int tile, int, Connection const& connection) {
        Kokkos::atomic_add(&counts(tile, connection.source / block_size), 1);
      });
  return to_host(exec, counts);
}

// Where a bin starts, in units.
struct BinStart {
  int by_tile, by_block;
};

template <class Value>
void fill(Exec const& exec, SourceBins<Value> const& bins, Pieces const& wiring,
          DeviceVector<BinStart> const& starts, Arithmetic<Value> const& arithmetic) {
  int const blocks = bins.block_starts.extent_int(0) - 1;
  DeviceVector<int> const filled(labelled(exec, "yoke::neural::filled"), starts.size());
  // Each lane's padding adds its zeros to a different sum, since atomics on one would serialise.
  Kokkos::parallel_for(
      "yoke::neural::pad_bins", Range(exec, 0, bins.pieces.size()),
      KOKKOS_LAMBDA(Index at) { bins.pieces(at) = at / lane_entries % TileFormat::group; });
  for_connections(
      exec, wiring, bins.tiles, 0, bins.tiles.extent_int(0),
      KOKKOS_LAMBDA(int tile, int piece, Connection const& connection) {
        int const bin = tile * blocks + connection.source / bins.block_size;
        int const place = Kokkos::atomic_fetch_add(&filled(bin), 1);
        auto const [by_tile, by_block] = starts(bin);
        bins.pieces(Index{by_tile} * bin_unit + place) = piece;
        bins.weights(Index{by_tile} * bin_unit + place) = arithmetic.weight(connection.weight);
        bins.sources(Index{by_block} * bin_unit + place) = connection.source % bins.block_size;
        if (place % bin_unit == 0)
          bins.destinations(by_block + place / bin_unit) = by_tile + place / bin_unit;
      });
  exec.fence();  // The counters are freed next.
}

template <class Value>
struct CopyValues {
  SourceBins<Value> bins;
  Value const* from;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int scratch_bytes() const {
    return bins.block_size * static_cast<int>(sizeof(Value));
  }

  KOKKOS_INLINE_FUNCTION void operator()(Team const& team) const {
    constexpr int lanes_of_unit = bin_unit / lane_entries;
    auto* const values = static_cast<Value*>(team.team_shmem().get_shmem(scratch_bytes()));
    int const block = team.league_rank();
    int const first = block * bins.block_size;
    int const size =
        bins.neurons - first < bins.block_size ? bins.neurons - first : bins.block_size;
    for (int i = team.team_rank(); i < size; i += tile_team) values[i] = from[first + i];
    quick_barrier(team);
    int const end = bins.block_starts(block + 1) * lanes_of_unit;
    for (int share = bins.block_starts(block) * lanes_of_unit + team.team_rank(); share < end;
         share += tile_team) {
      auto const sources = NarrowWords<std::uint16_t>::load(bins.sources.data(), share);
      Index const unit = streamed(&bins.destinations(share / lanes_of_unit));
      Packed<Value, lane_entries> copies = {};
      YOKE_UNROLLED
      for (int i = 0; i < lane_entries; ++i) copies.value[i] = values[sources[i]];
      decltype(copies)::at(bins.copies.data())[unit * lanes_of_unit + share % lanes_of_unit] =
          copies;
    }
    quick_barrier(team);  // The scratch may serve another block next.
  }
};

// It holds values, so its kernel must not start before the one that copies them has ended.
template <class Value>
struct BinShare {
  BinShare() = default;
  YOKE_INLINE BinShare(SourceBins<Value> const& bins, std::size_t share)
      : pieces(NarrowWords<std::uint16_t>::load(bins.pieces.data(), share)),
        weights(NarrowWords<Value>::load(bins.weights.data(), share)),
        copies(NarrowWords<Value>::load(bins.copies.data(), share)) {}

  YOKE_INLINE void await_loads() const {}

  YOKE_INLINE void add_to(WideSums const& sums, Value const* /*values*/) const {
    int product[lane_entries];
    YOKE_UNROLLED
    for (int i = 0; i < lane_entries; ++i) product[i] = weights[i] * copies[i];
    sums.add_all(product, [&](int i) { return pieces[i]; });
  }

  NarrowWords<std::uint16_t> pieces = {};
  NarrowWords<Value> weights = {}, copies = {};
};

}  // namespace

std::optional<BinPlan> plan_bins(Exec const& exec, WiringStats const& stats, Pieces const& wiring,
                                 bool only_if_faster) {
  if (only_if_faster && stats.neurons <= least_binned_neurons) return {};
  int const teams = 2 * transfer::multiprocessors();
  int const waves = math::divide_up(math::divide_up(stats.neurons, most_block_size), teams);
  BinPlan plan = {cut_into_tiles(stats, transfer::multiprocessors()),
                  stats.neurons,
                  round_up(math::divide_up(stats.neurons, waves * teams), lane_entries),
                  {}};
  int const blocks = math::divide_up(stats.neurons, plan.block_size);
  Index const bins = static_cast<Index>(plan.tiles.size()) * blocks;
  // Beyond this the padding would pass a fifth of the connections.
  bool const too_fine = 5 * bins * bin_unit / 2 > stats.connections;
  if ((too_fine && (only_if_faster || bins > 1 << 20)) || stats.connections > Index{INT_MAX})
    return {};

  plan.bins = count_connections(exec, wiring, plan.tiles, blocks, plan.block_size);
  std::vector<Index> sent(blocks);
  Index scattered = 0;  // Connections whose neighbours in a tile would be in other sectors.
  Index end = 0;
  auto size = plan.bins.begin();
  for (Tile& tile : plan.tiles) {
    tile.start = end;
    for (int block = 0; block < blocks; ++block, ++size) {
      sent[block] += *size;
      if (*size < plan.block_size / bin_unit) scattered += *size;
      *size = math::divide_up(*size, bin_unit);
      end += Index{*size} * bin_unit;
    }
    tile.end = end;
  }
  // One team copies all that a block sends, so a few hubs would hold the others up.
  bool const even = *std::max_element(sent.begin(), sent.end()) * blocks <= 2 * stats.connections;
  if (only_if_faster && !(even && 2 * scattered > stats.connections)) return {};
  return plan;
}

template <class Value>
SourceBins<Value>::SourceBins(Exec const& exec, BinPlan const& plan, Pieces const& wiring,
                              Arithmetic<Value> const& arithmetic)
    : tiles(copied(exec, "yoke::neural::tiles", plan.tiles)),
      pieces(labelled(exec, "yoke::neural::pieces"), plan.tiles.back().end),
      weights(labelled(exec, "yoke::neural::weights"), pieces.size()),
      copies(labelled(exec, "yoke::neural::copies"), pieces.size()),
      sources(labelled(exec, "yoke::neural::sources"), pieces.size()),
      destinations(labelled(exec, "yoke::neural::destinations"), pieces.size() / bin_unit),
      neurons(plan.neurons),
      block_size(plan.block_size) {
  for (Tile const& tile : plan.tiles) largest_tile = std::max(largest_tile, tile.pieces);
  std::size_t const blocks = plan.bins.size() / plan.tiles.size();
  std::vector<BinStart> starts(plan.bins.size());
  for (std::size_t bin = 1; bin < starts.size(); ++bin)
    starts[bin].by_tile = starts[bin - 1].by_tile + plan.bins[bin - 1];
  std::vector<int> firsts = {0};
  for (std::size_t block = 0; block < blocks; ++block) {
    int next = firsts.back();
    for (std::size_t bin = block; bin < starts.size(); bin += blocks) {
      starts[bin].by_block = next;
      next += plan.bins[bin];
    }
    firsts.push_back(next);
  }
  block_starts = copied(exec, "yoke::neural::block_starts", firsts);
  fill(exec, *this, wiring, copied(exec, "yoke::neural::bin_starts", starts), arithmetic);
}

template <class Value>
void step_bins(Exec const& exec, SourceBins<Value> const& bins, Step<Value> const& step) {
  CopyValues<Value> const copy{bins, step.from};
  transfer::launch_with_occupancy<tile_team, 2>("yoke::neural::copy_values", exec,
                                                bins.block_starts.extent_int(0) - 1,
                                                copy.scratch_bytes(), copy);
  StepTile<Value, SourceBins<Value>, BinShare<Value>>{{}, bins, step}.launch(
      exec, "yoke::neural::step_bins");
}

template struct SourceBins<std::int16_t>;
template struct SourceBins<std::int8_t>;
template void step_bins(Exec const&, SourceBins<std::int16_t> const&, Step<std::int16_t> const&);
template void step_bins(Exec const&, SourceBins<std::int8_t> const&, Step<std::int8_t> const&);

}  // namespace yoke::neural
