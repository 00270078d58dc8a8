#include "partition.hpp"

#include <algorithm>

#include "transfer/device.hpp"
#include "yoke/core/math.hpp"

namespace yoke::tasep {
namespace {

constexpr int warp = 32;

using math::divide_up;

Tiles shaped(Layout const& layout, Tiles tiles, std::int64_t owned, std::int64_t levels) {
  tiles.owned = static_cast<int>(std::min(owned, tiles.last - tiles.first));
  tiles.set_levels(layout, static_cast<int>(levels));
  return tiles;
}

// The size of equal tiles, of at most `most` strands, that keep all processors busy to the end.
std::int64_t even_share(std::int64_t count, std::int64_t most) {
  int const processors = transfer::multiprocessors();
  return divide_up(count, divide_up(count, processors * most) * processors);
}

Tiles for_cores(Layout const& layout, Tiles const& range) {
  std::int64_t const lattices = (range.last - range.first) / layout.strands;
  constexpr int least = 96;  // With fewer strands in a tile, synchronisation dominates.
  constexpr int most = 480;
  if (!range.cut && (layout.strands <= least || (layout.strands <= most && lattices >= 64))) {
    return shaped(layout, range, layout.strands * even_share(lattices, most / layout.strands), 512);
  }
  return shaped(layout, range,
                std::max<std::int64_t>(even_share(range.last - range.first, most), least), 128);
}

// With footprints, a team's residence times must fit the 48 kB of scratch that Kokkos gives it.
constexpr int scratch_bytes = 49'000;
constexpr int thread_bytes = 24;
constexpr int phase_bytes = strand_cells * sizeof(double);
constexpr int most_phases = (scratch_bytes / warp - thread_bytes) / phase_bytes;

int largest_team(Layout const& layout) {
  if (layout.period == 2) return Tiles::largest_team;
  int const phases = std::min(layout.period, most_phases);
  return scratch_bytes / (thread_bytes + phases * phase_bytes) / warp * warp;
}

Tiles for_teams(Layout const& layout, Tiles const& range) {
  std::int64_t const lattices = (range.last - range.first) / layout.strands;
  int const most = largest_team(layout);
  int const processors = transfer::multiprocessors();
  if (!range.cut && layout.strands <= (lattices >= processors ? most : std::min(most, 256))) {
    return shaped(layout, range, layout.strands * even_share(lattices, most / layout.strands), 512);
  }
  int const least_halo = std::min(warp, most / 4);
  std::int64_t const owned = even_share(range.last - range.first, most - least_halo);
  // A multiple of four warps loads a multiprocessor's schedulers evenly.
  std::int64_t const team =
      std::min<std::int64_t>(divide_up(owned + least_halo, 4 * warp) * 4 * warp, most);
  return shaped(layout, range, owned, (team - owned) * strand_cells);
}

// Chooses tiles for the strands of `range`, of which it reads only `first`, `last` and `cut`.
Tiles choose_tiles(Layout const& layout, Tiles const& range, Tiling const& tiling) {
  bool const teams = tiling.teams || !transfer::device_shares_host_memory();
  Tiles const own = teams ? for_teams(layout, range) : for_cores(layout, range);
  int const widest = teams ? largest_team(layout) : 1 << 14;
  std::int64_t owned = own.owned;
  int levels = tiling.levels > 0 ? tiling.levels : own.levels;
  if (tiling.sites > 0) {
    owned = std::min<std::int64_t>(divide_up(tiling.sites, strand_cells * layout.period),
                                   widest * 3 / 4);
    if (tiling.levels == 0) levels = 64;
  }
  if (layout.period > most_phases) levels = std::min(levels, most_phases);
  while (shaped(layout, range, owned, levels).width() > widest) levels -= 2;
  Tiles tiles = shaped(layout, range, owned, levels);
  tiles.teams = teams;
  return tiles;
}

constexpr int least_strands = 32;  // The fewest strands per rank if lattices are split.

// Whole lattices need no halos, so they are split only to avoid over 10% of load imbalance.
bool cuts_lattices(Layout const& whole, int ranks) {
  if (whole.all_strands() < std::int64_t{least_strands} * ranks) return false;
  return 10 * ranks * divide_up(whole.lattices, std::int64_t{ranks}) > 11 * whole.lattices;
}

}  // namespace

// Dependencies spread one cell to the right once per round, and one cell to the left at each of
// the round's remaining levels.
void Tiles::set_levels(Layout const& layout, int count) {
  levels = std::max(count / 2 * 2, 2);
  bool const apart = !cut && owned % layout.strands == 0;
  left = apart ? 0 : divide_up(divide_up(levels, layout.period), strand_cells);
  right = apart ? 0 : divide_up(levels - levels / layout.period, strand_cells);
}

std::int64_t most_ranks(Layout const& whole) {
  return std::max(whole.lattices, whole.all_strands() / least_strands);
}

Subdomain::Subdomain(Model const& model, Tiling const& tiling, run::Ranks const& ranks)
    : layout(model) {
  if (!cuts_lattices(layout, ranks.size())) {
    run::Share const lattices = ranks.share(layout.lattices, ranks.rank());
    tiles = choose_tiles(layout, {lattices.first * layout.strands, lattices.last * layout.strands},
                         tiling);
  } else {
    run::Share const strands = ranks.share(layout.all_strands(), ranks.rank());
    tiles = choose_tiles(layout, {strands.first, strands.last, true}, tiling);
    // No halo reaches past the nearest rank.
    std::int64_t const reach = layout.all_strands() / ranks.size() * strand_cells;
    tiles.set_levels(layout, static_cast<int>(std::min<std::int64_t>(tiles.levels, reach)));
  }
  tiles.set_levels(layout, ranks.min(tiles.levels));  // The ranks' devices may differ.

  auto const before = [&](std::int64_t strand) {
    return static_cast<int>(strand % layout.strands);
  };
  auto const after = [&](std::int64_t strand) {
    return (layout.strands - before(strand)) % layout.strands;
  };
  sent_left = std::min(tiles.right, after(tiles.first));
  sent_right = std::min(tiles.left, before(tiles.last));
  layout.first_held = tiles.first - std::min(tiles.left, before(tiles.first));
  layout.held = tiles.last + std::min(tiles.right, after(tiles.last)) - layout.first_held;
}

}  // namespace yoke::tasep
