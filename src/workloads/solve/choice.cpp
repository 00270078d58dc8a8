#include <algorithm>
#include <cmath>

#include "scaling.hpp"
#include "structure.hpp"

namespace yoke::solve {
namespace {

// Whether the diagonal is large enough to divide by, whatever the units of rows or of columns.
bool is_strong(System const& system, std::vector<double> const& diagonal) {
  constexpr double most = 100;
  io::SparseMatrix const& matrix = system.matrix;
  for (int row = 0; row < matrix.rows(); ++row) {
    if (diagonal[row] == 0) return false;
    for (auto entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry) {
      int const column = matrix.columns[entry];
      double const value = std::abs(matrix.values[entry]);
      double const one = most * std::abs(diagonal[row]);
      double const other = most * std::abs(diagonal[column]);
      if (value > std::max(one, other) || value * std::abs(system.at(column, row)) > one * other)
        return false;
    }
  }
  return true;
}

std::vector<double> diagonal_of(System const& system) {
  std::vector<double> diagonal(system.rows());
  for (int row = 0; row < system.rows(); ++row) diagonal[row] = system.at(row, row);
  return diagonal;
}

// A definite matrix has a diagonal of one sign, and no negative principal minor of order two.
bool may_be_definite(System const& system, std::vector<double> const& diagonal) {
  io::SparseMatrix const& matrix = system.matrix;
  for (int row = 0; row < matrix.rows(); ++row) {
    if (diagonal[row] == 0 || (diagonal[row] > 0) != (diagonal[0] > 0)) return false;
    for (auto entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry) {
      double const value = matrix.values[entry];
      if (value * value > diagonal[row] * diagonal[matrix.columns[entry]]) return false;
    }
  }
  return !first_asymmetry(system);
}

// Whether a symmetric matrix is one of diffusion, and so slow to converge that multigrid pays. Its
// rows then nearly sum to zero, and its neighbours mostly have the other sign than its diagonal.
bool is_diffusion(System const& system, std::vector<double> const& diagonal) {
  constexpr int longest_row = 200;
  io::SparseMatrix const& matrix = system.matrix;
  double excess = 0;
  for (int row = 0; row < matrix.rows(); ++row) {
    if (matrix.starts[row + 1] - matrix.starts[row] > longest_row) return false;
    double sum = 0;
    double alike = 0;
    for (auto entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry) {
      double const share = matrix.values[entry] / diagonal[row];
      sum += share;
      if (matrix.columns[entry] != row) alike += std::max(share, 0.0);
    }
    if (sum < -1e-5 || alike > 1) return false;  // The margin is for files with few digits.
    excess += sum;
  }
  return excess < 0.02 * matrix.rows();
}

}  // namespace

int Settings::restart_for(System const& system) const {
  // A longer cycle converges more surely. A small system can afford one that never restarts.
  constexpr int basis_values = 1 << 22;
  int const usual = std::clamp(basis_values / system.rows(), 30, 2048);
  return std::min(restart > 0 ? restart : usual, system.rows());
}

Settings suited_to(System const& system, Settings settings) {
  settings.method = Method::cg;
  settings.precondition = settings.fall_back = false;
  // Multigrid would leave too few iterations for the frames that a user has asked for.
  constexpr int least_multigrid_rows = 20'000;
  settings.multigrid = system.rows() >= least_multigrid_rows && settings.saving.every == 0;
  if (system.grid > 0) return settings;
  std::vector<double> const diagonal = diagonal_of(system);
  if (!may_be_definite(system, diagonal))
    settings.method = is_strong(system, diagonal) ? Method::bicgstab : Method::gmres;
  settings.multigrid =
      settings.multigrid && settings.method == Method::cg && is_diffusion(system, diagonal);
  if (settings.method == Method::gmres) return settings;
  auto const [least, most] =
      std::minmax_element(diagonal.begin(), diagonal.end(),
                          [](double one, double other) { return std::abs(one) < std::abs(other); });
  bool const mixed_signs = std::any_of(diagonal.begin(), diagonal.end(), [&](double value) {
    return (value > 0) != (diagonal[0] > 0);
  });
  settings.precondition = mixed_signs || std::abs(*most) > even_spread * std::abs(*least);
  // Memory for the basis is held in reserve, which must not keep a huge system from running.
  constexpr int most_rows = 4'000'000;
  settings.fall_back = system.rows() <= most_rows;
  return settings;
}

}  // namespace yoke::solve
