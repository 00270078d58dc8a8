#include "niches.hpp"

#include <algorithm>

namespace yoke::evolve {

void find_cells(Exec const& exec, std::vector<NamedDescriptor> const& descriptors,
                DeviceMatrix<double const> const& tallies, DeviceVector<int const> const& steps,
                DeviceVector<int> const& cells) {
  Kokkos::Array<Descriptor, Descriptor::most> axes = {};  // Those left over have one cell.
  std::copy(descriptors.begin(), descriptors.end(), axes.data());
  Index const episodes = steps.extent_int(0) / cells.extent_int(0);
  Index const inputs = tallies.extent_int(1) / 2;
  Kokkos::parallel_for(
      "yoke::evolve::find_cells", Range(exec, 0, cells.extent_int(0)),
      KOKKOS_LAMBDA(Index individual) {
        cells(individual) = -1;
        int cell = 0;
        for (int i = 0; i < Descriptor::most; ++i) {
          Descriptor const& axis = axes[i];
          double count = 0;
          double sum = 0;
          double squares = 0;
          for (Index episode = individual * episodes; episode < (individual + 1) * episodes;
               ++episode) {
            if (steps(episode) == 0) return;
            count += steps(episode);
            sum += tallies(episode, axis.input);
            squares += tallies(episode, inputs + axis.input);
          }
          double const mean = sum / count;
          double const value =
              axis.deviation ? sqrt(fmax(squares / count - mean * mean, 0.0)) : mean;
          double const place = (value - axis.low) / (axis.high - axis.low) * axis.cells;
          cell = cell * axis.cells + static_cast<int>(fmin(fmax(place, 0.0), axis.cells - 1.0));
        }
        cells(individual) = cell;
      });
}

}  // namespace yoke::evolve
