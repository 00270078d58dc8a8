#include "tiles.hpp"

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
  constexpr int least = 96;  // Below that, threads spend their time meeting.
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
  // Whole fours of warps load a multiprocessor's schedulers evenly.
  std::int64_t const team =
      std::min<std::int64_t>(divide_up(owned + least_halo, 4 * warp) * 4 * warp, most);
  return shaped(layout, range, owned, (team - owned) * strand_cells);
}

}  // namespace

// Influence moves a cell to the right once in a round, and a cell to the left at every other level.
void Tiles::set_levels(Layout const& layout, int count) {
  levels = std::max(count / 2 * 2, 2);
  bool const apart = !cut && owned % layout.strands == 0;
  left = apart ? 0 : divide_up(divide_up(levels, layout.period), strand_cells);
  right = apart ? 0 : divide_up(levels - levels / layout.period, strand_cells);
}

Tiles choose_tiles(Layout const& layout, Tiles const& range, Tiling const& wish) {
  bool const teams = wish.teams || !transfer::device_shares_host_memory();
  Tiles const own = teams ? for_teams(layout, range) : for_cores(layout, range);
  int const widest = teams ? largest_team(layout) : 1 << 14;
  std::int64_t owned = own.owned;
  int levels = wish.levels > 0 ? wish.levels : own.levels;
  if (wish.sites > 0) {
    owned =
        std::min<std::int64_t>(divide_up(wish.sites, strand_cells * layout.period), widest * 3 / 4);
    if (wish.levels == 0) levels = 64;
  }
  if (layout.period > most_phases) levels = std::min(levels, most_phases);
  while (shaped(layout, range, owned, levels).width() > widest) levels -= 2;
  Tiles tiles = shaped(layout, range, owned, levels);
  tiles.teams = teams;
  return tiles;
}

}  // namespace yoke::tasep
