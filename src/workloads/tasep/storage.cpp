#include "storage.hpp"

#include <algorithm>

#include "start.hpp"

namespace yoke::tasep {

Lattices allocate_lattices(Exec const& exec, Model const& model, Layout const& layout) {
  Lattices all{allocate_books(exec, model, layout, layout.slots(), layout.lattices), layout,
               model.seed, static_cast<std::uint32_t>(model.replicas)};
  int const strand_bonds = strand_cells * layout.period;
  allocate(exec, all.inner_waits, "inner_waits", model.rates ? layout.strands : 1, strand_bonds);
  allocate(exec, all.end_waits, "end_waits", 2 * model.points(), strand_bonds);
  allocate(exec, all.strand_moment, "strand_moment", layout.held);

  fill_from_host(exec, all.inner_waits, [&](float* waits) {
    for (int row = 0; row < all.inner_waits.extent_int(0); ++row, waits += strand_bonds) {
      write_mean_waits(model, 0, model.rates ? row : 1, waits);
    }
  });
  fill_from_host(exec, all.end_waits, [&](float* waits) {
    for (int row = 0; row < 2 * model.points(); ++row, waits += strand_bonds) {
      write_mean_waits(model, row / 2, row % 2 * (layout.strands - 1), waits);
    }
  });
  return all;
}

int moments_passed(Exec const& exec, Lattices const& all, run::Share strands) {
  Layout const layout = all.layout;
  auto const moment = all.moment;
  int passed = 0;
  Kokkos::parallel_reduce(
      "yoke::tasep::moments_passed",
      Range(exec, strands.first / layout.strands, (strands.last - 1) / layout.strands + 1),
      KOKKOS_LAMBDA(Index lattice, int& least) {
        for (int bond = 0; bond <= layout.sites; bond += layout.sites) {
          Index const strand = lattice * layout.strands + (bond == 0 ? 0 : layout.strands - 1);
          if (strand < strands.first || strand >= strands.last) continue;
          int const next = moment(layout.slot(lattice, bond));
          least = next < least ? next : least;
        }
      },
      Kokkos::Min<int>(passed));
  return passed;
}

void keep_own_counts(Exec const& exec, Lattices const& all, run::Share owned) {
  Layout const& layout = all.layout;
  auto const keep = [&](DeviceMatrix<Index> const& counts, auto const& strand_of) {
    std::vector<Index> values = to_host(exec, counts);
    for (std::size_t i = 0; i < values.size(); ++i) {
      Index const strand = strand_of(static_cast<Index>(i % counts.extent(1)));
      if (strand < owned.first || strand >= owned.last) values[i] = 0;
    }
    to_device(exec, counts, values);
  };
  keep(all.entry_counts, [&](Index lattice) { return lattice * layout.strands; });
  keep(all.probe_counts, [&](Index probe) {
    return layout.probe_bond(static_cast<int>(probe)) / (strand_cells * layout.period);
  });
  std::vector<int> const watch = to_host(exec, all.watch);
  keep(all.watch_counts, [&](Index column) {
    auto const bonds = static_cast<Index>(watch.size());
    return column / bonds * layout.strands + watch[column % bonds] / (strand_cells * layout.period);
  });
  keep(all.end_counts, [](Index /*moment*/) { return 0; });
}

}  // namespace yoke::tasep
