#include <algorithm>

#include "yoke/core/math.hpp"
#include "yoke/workloads/solve.hpp"

namespace yoke::solve {

double System::at(int row, int column) const {
  auto const end = matrix.columns.begin() + matrix.starts[row + 1];
  auto const found = std::lower_bound(matrix.columns.begin() + matrix.starts[row], end, column);
  return found != end && *found == column ? matrix.values[found - matrix.columns.begin()] : 0;
}

System assembled(System system) {
  int const side = system.grid;
  if (side == 0) return system;
  io::SparseMatrix& matrix = system.matrix = {};
  matrix.starts.reserve(system.rows() + 1);
  matrix.columns.reserve(system.entries());
  matrix.values.reserve(system.entries());
  for (int row = 0; row < system.rows(); ++row) {
    auto const add = [&](bool there, int column) {
      if (!there) return;
      matrix.columns.push_back(column);
      matrix.values.push_back(column == row ? 4 : -1);
    };
    add(row >= side, row - side);
    add(row % side > 0, row - 1);
    add(true, row);
    add(row % side + 1 < side, row + 1);
    add(row + side < system.rows(), row + side);
    matrix.starts.push_back(static_cast<std::int64_t>(matrix.columns.size()));
  }
  system.grid = 0;
  return system;
}

int Saving::width(System const& system) const {
  if (statistics) return static_cast<int>(statistic_names.size() + quantiles.size());
  int const side = math::divide_up(system.grid, stride);
  return side > 0 ? side * side : math::divide_up(system.rows(), stride);
}

std::size_t Saving::frame_bytes(System const& system) const {
  if (every == 0) return 0;
  return width(system) * (single_precision && !statistics ? sizeof(float) : sizeof(double));
}

}  // namespace yoke::solve
