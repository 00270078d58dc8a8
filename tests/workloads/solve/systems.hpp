#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "yoke/workloads/solve.hpp"

// Systems, and plain serial arithmetic on them.
namespace yoke::test {

using Values = std::vector<double>;

inline solve::System poisson(int side) {
  solve::System system;
  system.grid = side;
  return system;
}

// Symmetric and definite unless it has `drift`; the smaller `excess`, the slower to converge.
inline solve::System banded(int rows, int reach, double excess = 1e-4, double drift = 0) {
  solve::System system;
  io::SparseMatrix& matrix = system.matrix;
  auto const link = [](int row, int column) { return 1.0 + (row + column) % 5; };
  for (int row = 0; row < rows; ++row) {
    double diagonal = 0;
    for (int column = row - reach; column <= row + reach; ++column)
      diagonal += column == row ? 0 : link(row, std::abs(column)) * (1 + excess);
    for (int column = std::max(row - reach, 0); column <= std::min(row + reach, rows - 1);
         ++column) {
      matrix.columns.push_back(column);
      matrix.values.push_back(column == row ? diagonal
                                            : -link(row, column) * (column < row ? 1 - drift : 1));
    }
    matrix.starts.push_back(static_cast<std::int64_t>(matrix.columns.size()));
    system.rhs.push_back(std::sin(0.01 * row) + 0.5);
  }
  return system;
}

// The same system, but a zero in the top right corner keeps it from being stored by diagonals.
inline solve::System unstructured(solve::System system) {
  io::SparseMatrix& matrix = system.matrix;
  matrix.columns.insert(matrix.columns.begin() + matrix.starts[1], matrix.rows() - 1);
  matrix.values.insert(matrix.values.begin() + matrix.starts[1], 0);
  for (std::size_t row = 1; row < matrix.starts.size(); ++row) ++matrix.starts[row];
  return system;
}

// Finite volumes on a box of cells. conductance(cell, axis) is that of the link to the next cell
// along the axis, and `wall` that of a face to the outside, which is held at 0.
template <class Conductance>
solve::System diffusion(std::vector<int> const& box, Conductance const& conductance,
                        double wall = 1) {
  int const rows = std::accumulate(box.begin(), box.end(), 1, std::multiplies());
  std::vector<io::MatrixEntry> entries;
  solve::System system;
  for (int cell = 0; cell < rows; ++cell) {
    for (int axis = 0, stride = 1; axis < static_cast<int>(box.size()); stride *= box[axis++]) {
      int const place = cell / stride % box[axis];
      if (place == 0 || place == box[axis] - 1) entries.push_back({cell, cell, wall});
      if (place == box[axis] - 1) continue;
      int const next = cell + stride;
      double const link = conductance(cell, axis);
      entries.insert(
          entries.end(),
          {{cell, cell, link}, {next, next, link}, {cell, next, -link}, {next, cell, -link}});
    }
    system.rhs.push_back(std::cos(M_PI * (cell + 0.5) / rows) + (wall > 0 ? 0.5 : 0));
  }
  system.matrix = io::compress(rows, entries);
  return system;
}

inline solve::System dense(std::vector<Values> const& rows, Values const& rhs) {
  solve::System system;
  for (Values const& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      system.matrix.columns.push_back(static_cast<int>(column));
      system.matrix.values.push_back(row[column]);
    }
    system.matrix.starts.push_back(static_cast<std::int64_t>(system.matrix.columns.size()));
  }
  system.rhs = rhs;
  return system;
}

inline double dot(Values const& a, Values const& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// a + factor b
inline Values plus(Values a, double factor, Values const& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += factor * b[i];
  return a;
}

inline Values times(io::SparseMatrix const& matrix, Values const& x) {
  Values product(x.size());
  for (int row = 0; row < matrix.rows(); ++row) {
    for (auto entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry)
      product[row] += matrix.values[entry] * x[matrix.columns[entry]];
  }
  return product;
}

inline Values rhs_of(solve::System const& system) {
  return system.rhs.empty() ? Values(system.rows(), system.constant) : system.rhs;
}

inline double relative_residual(solve::System const& system, Values const& x) {
  Values const b = rhs_of(system);
  Values const r = plus(b, -1, times(solve::assembled(system).matrix, x));
  return std::sqrt(dot(r, r) / dot(b, b));
}

}  // namespace yoke::test
