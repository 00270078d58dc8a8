#include "float_tiles.hpp"

#include <algorithm>

#include "transfer/launch.hpp"

namespace yoke::neural {
namespace {

using Tile = FloatTiles::Tile;

// Cuts the slices into tiles of equal work, aiming at a multiple of the multiprocessor count.
std::vector<Tile> cut_into_tiles(std::vector<Index> const& starts, int multiprocessors) {
  constexpr Index least_work = 2048;
  int const slices = static_cast<int>(starts.size()) - 1;
  auto const work_before = [&](int slice) { return starts[slice] + Index{slice} * slice_lanes; };
  // Leaves 5% slack, since a tile can end only between slices.
  Index const waves = std::max<Index>(
      math::divide_up(starts.back(), Index{multiprocessors} * FloatTiles::most_slots * 19 / 20), 1);
  Index const count =
      std::clamp<Index>(work_before(slices) / least_work, 1, waves * multiprocessors);
  std::vector<Tile> tiles;
  for (int first = 0, end = 0; first < slices; first = end) {
    Index const goal = work_before(slices) * static_cast<Index>(tiles.size() + 1) / count;
    do {
      ++end;
    } while (end < slices && work_before(end) < goal &&
             starts[end + 1] - starts[first] <= FloatTiles::most_slots);
    tiles.push_back({first * slice_lanes, (end - first) * slice_lanes, starts[first],
                     static_cast<int>(starts[end] - starts[first])});
  }
  return tiles;
}

constexpr int team_size = team_threads(1024);
constexpr int scratch_bytes = FloatTiles::most_slots * sizeof(float);

// Each thread preloads this many entries and weights while the previous step's kernel still runs
// (programmatic dependent launch). Smaller teams that preload more were slower.
constexpr int early_entries = 8;
constexpr int early_weights = 10;

struct StepFloatTile {
  struct Lane {
    int piece = no_piece;
    int slot = 0;  // The lane's first slot. Its others follow, slice_lanes apart.
    int inputs = 0;
  };

  FloatTiles tiles;
  Step<float> step;

  [[nodiscard]] YOKE_INLINE Lane lane_of(Tile const& tile, int index) const {
    int const lane = tile.first_lane + index;
    Index const start = tiles.starts(lane / slice_lanes);
    return {tiles.pieces(lane), static_cast<int>(start - tile.start) + index % slice_lanes,
            static_cast<int>(tiles.starts(lane / slice_lanes + 1) - start) / slice_lanes};
  }

  YOKE_INLINE void finish(Lane const& lane, float const* weights, float const* values, int input,
                          float sum) const {
    constexpr int group = 4;  // This many loads are in flight at once.
    YOKE_ROLLED
    for (; input < lane.inputs; input += group) {
      float weight[group] = {};
      int const slot = lane.slot + input * slice_lanes;
      YOKE_UNROLLED
      for (int i = 0; i < group; ++i) {
        if (input + i < lane.inputs) weight[i] = streamed(weights + slot + i * slice_lanes);
      }
      YOKE_UNROLLED
      for (int i = 0; i < group; ++i) {
        if (input + i < lane.inputs) sum = fmaf(weight[i], values[slot + i * slice_lanes], sum);
      }
    }
    if (lane.piece != no_piece) step.deliver(lane.piece, sum);
  }

  KOKKOS_INLINE_FUNCTION void operator()(Team const& team) const {
    constexpr int bits = FloatTiles::slot_bits;
    constexpr std::uint32_t mask = FloatTiles::most_slots - 1;
    Tile const tile = tiles.tiles(team.league_rank());
    int const thread = team.team_rank();
    auto* const values = static_cast<float*>(team.team_shmem().get_shmem(int{scratch_bytes}));
    std::uint32_t const* const entries = tiles.entries.data() + tile.start;
    float const* const weights = tiles.weights.data() + tile.start;

    std::uint32_t entry[early_entries] = {};
    YOKE_UNROLLED
    for (int i = 0; i < early_entries; ++i) {
      if (thread + i * team_size < tile.slots)
        entry[i] = streamed(entries + thread + i * team_size);
    }
    Lane const lane = thread < tile.lanes ? lane_of(tile, thread) : Lane();
    float weight[early_weights] = {};
    YOKE_UNROLLED
    for (int i = 0; i < early_weights; ++i) {
      if (i < lane.inputs) weight[i] = streamed(weights + lane.slot + i * slice_lanes);
    }

    await_previous_kernel();
    let_next_kernel_start();  // Any sooner, and its preloads would delay these gathers.
    float value[early_entries];
    YOKE_UNROLLED
    for (int i = 0; i < early_entries; ++i) value[i] = coherent(step.from + (entry[i] >> bits));
    YOKE_UNROLLED
    for (int i = 0; i < early_entries; ++i) {
      if (thread + i * team_size < tile.slots) values[entry[i] & mask] = value[i];
    }
    YOKE_ROLLED
    for (int at = thread + early_entries * team_size; at < tile.slots; at += team_size) {
      std::uint32_t const late = streamed(entries + at);
      values[late & mask] = coherent(step.from + (late >> bits));
    }
    quick_barrier(team);

    float sum = 0;
    YOKE_UNROLLED
    for (int i = 0; i < early_weights; ++i) {
      if (i < lane.inputs) sum = fmaf(weight[i], values[lane.slot + i * slice_lanes], sum);
    }
    finish(lane, weights, values, early_weights, sum);
    YOKE_ROLLED
    for (int index = thread + team_size; index < tile.lanes; index += team_size)
      finish(lane_of(tile, index), weights, values, 0, 0);
    quick_barrier(team);  // The scratch may serve another tile next.
  }
};

}  // namespace

FloatTiles::FloatTiles(Exec const& exec, WholeSlices<float> const& slices, int multiprocessors)
    : starts(slices.starts), pieces(slices.pieces), weights(slices.weights) {
  std::vector<Tile> const plan = cut_into_tiles(to_host(exec, starts), multiprocessors);
  std::vector<int> const sources = to_host(exec, slices.sources);
  std::vector<std::uint32_t> sorted(sources.size());
#pragma omp parallel for
  for (std::size_t i = 0; i < plan.size(); ++i) {
    std::uint32_t* const own = sorted.data() + plan[i].start;
    for (int slot = 0; slot < plan[i].slots; ++slot)
      own[slot] = static_cast<std::uint32_t>(sources[plan[i].start + slot]) << slot_bits | slot;
    std::sort(own, own + plan[i].slots);
  }
  tiles = copied(exec, "yoke::neural::float_tiles", plan);
  entries = copied(exec, "yoke::neural::entries", sorted);
}

void step_float_tiles(Exec const& exec, FloatTiles const& tiles, Step<float> const& step) {
  // Two teams fit on a multiprocessor, so that the next step's can start during this step's.
  transfer::launch_with_occupancy<team_size, 2>("yoke::neural::step_float_tiles", exec,
                                                tiles.tiles.extent_int(0), scratch_bytes,
                                                StepFloatTile{tiles, step});
}

}  // namespace yoke::neural
