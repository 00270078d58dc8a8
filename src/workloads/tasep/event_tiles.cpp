#include "event_tiles.hpp"

#include <algorithm>

#include "start.hpp"

namespace yoke::tasep {
namespace {

// Tiles end on multiples of the footprint. Each half has at least two such cells, so that every
// cell is inside some tile together with both its neighbours.
void cut(Model const& model, int lattice, int most_bonds, EventTiles& tiles) {
  int const first_bond = model.ring ? 1 : 0;
  int const cells = model.bonds() / model.footprint;
  int const most_cells = std::max((most_bonds / model.footprint - 1) / 2, 4);
  bool const whole = cells <= 2 * most_cells;
  int const halves = whole ? 1 : 2 * math::divide_up(cells, 2 * most_cells);
  auto const start = [&](int half) {
    std::int64_t const cell = std::int64_t{cells} * (half % halves) / halves;
    return half / halves * model.bonds() + static_cast<int>(cell) * model.footprint;
  };
  auto const add = [&](int tiling, int first, int last) {
    int const bonds = start(last + 1) - start(first);
    tiles.tilings[tiling].push_back({lattice,
                                     first_bond + start(first),
                                     bonds,
                                     {tiles.halves + first, tiles.halves + last % halves}});
    tiles.widest = std::max(tiles.widest, bonds);
  };
  for (int half = 0; half < halves; ++half) {
    if (half + 1 < halves || (model.ring && !whole)) add(half % 2, half, half + 1);
  }
  if (whole) add(0, 0, 0);
  if (whole || !model.ring) add(1, 0, 0);
  if (!whole && !model.ring) add(1, halves - 1, halves - 1);
  tiles.halves += halves;
}

}  // namespace

EventTiles::EventTiles(std::vector<Model> const& models, int most_bonds) {
  std::uint32_t strand = 0;
  for (Model const& model : models) {
    auto const pace = [&](int point, int bond) {
      double const rate = model.rate(point, bond);
      return model.langmuir() ? static_cast<float>(rate) : mean_wait(rate);
    };
    auto const first_pace = model.rates ? static_cast<std::int64_t>(paces.size()) : -1;
    for (int bond = 1; model.rates && bond < model.sites; ++bond) paces.push_back(pace(0, bond));
    Layout const layout(model, 1);
    int const strands = Layout(model).strands;
    for (std::int64_t own = 0; own < layout.lattices; ++own, strand += strands) {
      auto const point = static_cast<int>(own / model.replicas);
      cut(model, static_cast<int>(lattices.size()), most_bonds, *this);
      lattices.push_back({slots + layout.slot(own, 0), first_pace, pace(point, 0),
                          pace(point, model.sites), model.sites, model.footprint, 0, strand});
    }
    slots += layout.slots();
  }
}

}  // namespace yoke::tasep
