#include "storage.hpp"

#include <algorithm>

#include "start.hpp"

namespace yoke::tasep {

Lattices allocate_lattices(Exec const& exec, Model const& model, Layout const& layout) {
  Lattices all{layout, model.seed, static_cast<std::uint32_t>(model.replicas)};
  int const strand_bonds = strand_cells * layout.period;
  int const shards = std::min<Index>(layout.lattices, 61);  // Shards reduce atomic contention.
  allocate(exec, all.moments, "moments", Lattices::most_moments);
  allocate(exec, all.inner_waits, "inner_waits", model.rates ? layout.strands : 1, strand_bonds);
  allocate(exec, all.end_waits, "end_waits", 2 * model.points(), strand_bonds);
  allocate(exec, all.moment, "moment", layout.slots());
  allocate(exec, all.strand_moment, "strand_moment", layout.held);
  allocate(exec, all.residence, "residence", layout.slots());
  allocate(exec, all.occupied_at_first, "occupied_at_first", layout.slots());
  allocate(exec, all.marks, "marks", most_blocks(model) - 1, layout.slots());
  allocate(exec, all.crossed, "crossed", layout.slots());
  allocate(exec, all.entry_counts, "entry_counts", most_blocks(model) + 1, layout.lattices);
  allocate(exec, all.probe_counts, "probe_counts", Lattices::most_moments, layout.probes());
  allocate(exec, all.end_counts, "end_counts", shards, 2 * Lattices::most_moments);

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

void set_moments(Exec const& exec, Lattices& all, Timeline const& timeline) {
  std::vector<Moment> moments(Lattices::most_moments);
  for (int i = 0; i < timeline.moments(); ++i) {
    int const cut = timeline.cut_from(timeline.times[i]);
    bool const is_cut = timeline.cuts[cut] == i;
    moments[i] = {timeline.times[i], is_cut ? cut : -1,
                  timeline.cuts[std::min(is_cut ? cut + 1 : cut, timeline.blocks())]};
  }
  to_device(exec, all.moments, moments);
  all.last_cut = timeline.blocks();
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
  keep(all.end_counts, [](Index /*moment*/) { return 0; });
}

}  // namespace yoke::tasep
