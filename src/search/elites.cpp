#include "elites.hpp"

namespace yoke::search {

Elites::Elites(Exec const& exec, int cells, DeviceMatrix<float> const& state,
               DeviceVector<double> const& scalars)
    : genomes(rows_of(state, 0, cells)),
      fitness(Kokkos::subview(scalars, std::pair(0, cells))),
      order(labelled(exec, "yoke::search::elite_order"), cells),
      best_place(labelled(exec, "yoke::search::best_place"), cells) {
  Kokkos::deep_copy(exec, fitness, vacant);
}

void admit(Exec const& exec, Elites const& elites, DeviceMatrix<float const> const& genomes,
           DeviceVector<double const> const& fitness, DeviceVector<int const> const& order,
           DeviceVector<int const> const& cells) {
  int const population = order.extent_int(0);
  Kokkos::deep_copy(exec, elites.best_place, population);
  Kokkos::parallel_for(
      "yoke::search::claim_cells", Range(exec, 0, population), KOKKOS_LAMBDA(int place) {
        int const cell = cells(order(place));
        if (cell >= 0) Kokkos::atomic_fetch_min(&elites.best_place(cell), place);
      });
  auto const wins = KOKKOS_LAMBDA(int place) {
    int const cell = cells(order(place));
    return cell >= 0 && elites.best_place(cell) == place &&
           fitness(order(place)) > elites.fitness(cell);
  };
  for_tiles(
      "yoke::search::admit_genomes", exec, population, genomes.extent_int(1),
      KOKKOS_LAMBDA(int place, int first, int end) {
        if (!wins(place)) return;
        for (int gene = first; gene < end; ++gene)
          elites.genomes(cells(order(place)), gene) = genomes(order(place), gene);
      });
  Kokkos::parallel_for(
      "yoke::search::admit_fitness", Range(exec, 0, population), KOKKOS_LAMBDA(int place) {
        if (wins(place)) elites.fitness(cells(order(place))) = fitness(order(place));
      });
}

}  // namespace yoke::search
