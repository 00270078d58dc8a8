#include "subdomain.hpp"

#include "yoke/core/math.hpp"

namespace yoke::tasep {
namespace {

constexpr int least_strands = 32;  // In the share of a lattice that is cut.

// Whole lattices need no halos, and are worth a tenth of imbalance.
bool cuts_lattices(Layout const& whole, int ranks) {
  if (whole.all_strands() < std::int64_t{least_strands} * ranks) return false;
  return 10 * ranks * math::divide_up(whole.lattices, std::int64_t{ranks}) > 11 * whole.lattices;
}

}  // namespace

std::int64_t most_ranks(Layout const& whole) {
  return std::max(whole.lattices, whole.all_strands() / least_strands);
}

Subdomain::Subdomain(Model const& model, Tiling const& wish, run::Ranks const& ranks)
    : layout(model) {
  if (!cuts_lattices(layout, ranks.size())) {
    run::Share const lattices = ranks.share(layout.lattices, ranks.rank());
    tiles = choose_tiles(layout, {lattices.first * layout.strands, lattices.last * layout.strands},
                         wish);
  } else {
    run::Share const strands = ranks.share(layout.all_strands(), ranks.rank());
    tiles = choose_tiles(layout, {strands.first, strands.last, true}, wish);
    // No halo reaches past the nearest rank.
    std::int64_t const reach = layout.all_strands() / ranks.size() * strand_cells;
    tiles.set_levels(layout, static_cast<int>(std::min<std::int64_t>(tiles.levels, reach)));
  }
  tiles.set_levels(layout, ranks.min(tiles.levels));  // Their devices may differ.

  auto const before = [&](std::int64_t strand) {
    return static_cast<int>(strand % layout.strands);
  };
  auto const after = [&](std::int64_t strand) {
    return (layout.strands - before(strand)) % layout.strands;
  };
  lent_left = std::min(tiles.right, after(tiles.first));
  lent_right = std::min(tiles.left, before(tiles.last));
  layout.first_held = tiles.first - std::min(tiles.left, before(tiles.first));
  layout.held = tiles.last + std::min(tiles.right, after(tiles.last)) - layout.first_held;
}

}  // namespace yoke::tasep
