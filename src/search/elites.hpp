#pragma once

#include <limits>

#include "genes.hpp"

namespace yoke::search {

constexpr double vacant = -std::numeric_limits<double>::infinity();

// The cells of an archive.
struct Elites {
  // It takes the first rows and scalars of a search's state, and starts vacant.
  Elites(Exec const& exec, int cells, DeviceMatrix<float> const& state,
         DeviceVector<double> const& scalars);

  // Draws one of the filled cells, or of the first `initial_count` while all are vacant.
  KOKKOS_INLINE_FUNCTION int draw(RandomSequence& random, int initial_count) const {
    int filled = 0;
    for (int end = order.extent_int(0); filled < end;) {
      int const middle = filled + (end - filled) / 2;
      if (fitness(order(middle)) > vacant) {
        filled = middle + 1;
      } else {
        end = middle;
      }
    }
    return order(random.below(filled > 0 ? filled : initial_count));
  }

  DeviceMatrix<float> genomes;  // (cell, gene)
  DeviceVector<double> fitness;
  DeviceVector<int> order;  // Cell indices, best first and vacant last.
  DeviceVector<int>
      best_place;  // In the last generation's order, of the best that fell in the cell.
};

// The best individual that falls in a cell replaces the cell's elite if it is fitter. `order` has
// the individuals, best first.
void admit(Exec const& exec, Elites const& elites, DeviceMatrix<float const> const& genomes,
           DeviceVector<double const> const& fitness, DeviceVector<int const> const& order,
           DeviceVector<int const> const& cells);

}  // namespace yoke::search
