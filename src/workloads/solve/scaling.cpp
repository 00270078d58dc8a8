#include "scaling.hpp"

#include <algorithm>
#include <cmath>

namespace yoke::solve {
namespace {

// Gives each empty row or column the smallest magnitude of the others, since it has no scale of its
// own. Returns whether all the magnitudes are within even_spread of each other.
bool fill_and_test_evenness(std::vector<double>& magnitudes) {
  double const largest = *std::max_element(magnitudes.begin(), magnitudes.end());
  double smallest = largest > 0 ? largest : 1;
  for (double const value : magnitudes) smallest = value > 0 ? std::min(smallest, value) : smallest;
  std::replace(magnitudes.begin(), magnitudes.end(), 0.0, smallest);
  return largest <= even_spread * smallest;
}

std::vector<double> inverted(std::vector<double> magnitudes) {
  for (double& value : magnitudes) value = 1 / std::max(value, 1 / System::max_value);
  return magnitudes;
}

}  // namespace

std::vector<double> row_weights(System const& system) {
  if (system.grid > 0) return {};
  io::SparseMatrix const& matrix = system.matrix;
  std::vector<double> largest(matrix.rows());
  for (int row = 0; row < matrix.rows(); ++row) {
    for (auto entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry)
      largest[row] = std::max(largest[row], std::abs(matrix.values[entry]));
  }
  if (fill_and_test_evenness(largest)) return {};
  return inverted(std::move(largest));
}

double norm_of_rhs(System const& system, int side, std::vector<double> const& weights) {
  double norm = std::abs(system.constant) * std::sqrt(system.rows());
  if (!system.rhs.empty() || !weights.empty()) {
    double squares = 0;
    for (int row = 0; row < system.rows(); ++row) {
      double const value = system.b(side, row) * (weights.empty() ? 1 : weights[row]);
      squares += value * value;
    }
    norm = std::sqrt(squares);
  }
  return norm > 0 ? norm : 1;
}

double hidden_contrast(System const& system, int side, std::vector<double> const& weights) {
  if (weights.empty()) return 1;
  io::SparseMatrix const& matrix = system.matrix;
  double coupling = 0;
  for (int row = 0; row < matrix.rows(); ++row) {
    for (auto entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry) {
      if (matrix.columns[entry] != row)
        coupling = std::max(coupling, std::abs(matrix.values[entry]));
    }
  }
  double const load = norm_of_rhs(system, side, {}) / norm_of_rhs(system, side, weights);
  return std::max(1.0,
                  std::min(coupling, load) * *std::max_element(weights.begin(), weights.end()));
}

std::vector<double> column_weights(System const& system, std::vector<double> const& of_rows,
                                   bool each) {
  io::SparseMatrix const& matrix = system.matrix;
  std::vector<double> largest(system.rows(), system.grid > 0 ? 4 : 0);
  for (int row = 0; system.grid == 0 && row < matrix.rows(); ++row) {
    double const weight = of_rows.empty() ? 1 : of_rows[row];
    for (auto entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry) {
      double& known = largest[matrix.columns[entry]];
      known = std::max(known, weight * std::abs(matrix.values[entry]));
    }
  }
  if (fill_and_test_evenness(largest) || !each) {
    double const of_all = *std::max_element(largest.begin(), largest.end());
    largest.assign(largest.size(), of_all);
  }
  return inverted(std::move(largest));
}

}  // namespace yoke::solve
