#include "structure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scaling.hpp"

namespace yoke::solve {
namespace {

using Finding = std::optional<Singularity>;

// One right-hand side, and how closely it has to be met.
class Rhs {
 public:
  Rhs(System const& system, int side, double tolerance)
      : system_(system),
        side_(side),
        weights_(row_weights(system)),
        plain_(tolerance * norm_of_rhs(system, side, {})),
        scaled_(tolerance * norm_of_rhs(system, side, weights_)) {}

  [[nodiscard]] double at(int row) const { return system_.b(side_, row); }

  // The largest residual in the row that the tolerance allows, in both norms.
  [[nodiscard]] double allowed(int row) const {
    return weights_.empty() ? plain_ : std::min(plain_, scaled_ / weights_[row]);
  }

 private:
  System const& system_;
  int side_;
  std::vector<double> weights_;
  double plain_, scaled_;
};

template <class Visit>
void for_nonzeros(io::SparseMatrix const& matrix, int row, Visit const& visit) {
  for (auto entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry) {
    if (matrix.values[entry] != 0) visit(matrix.columns[entry], matrix.values[entry]);
  }
}

void keep_worse(Finding& known, Finding const& found) {
  if (found && (!known || (known->conflict.empty() && !found->conflict.empty()))) known = found;
}

// The sum of a row's or a column's entries, and the sum of their magnitudes.
struct Sum {
  void add(double entry) {
    value += entry;
    magnitude += std::abs(entry);
  }
  [[nodiscard]] bool empty() const { return magnitude == 0; }
  [[nodiscard]] bool vanishes() const { return std::abs(value) <= 1e-15 * magnitude; }

  double value = 0, magnitude = 0;
};

struct RowColumnSums {
  explicit RowColumnSums(io::SparseMatrix const& matrix)
      : rows(matrix.rows()), columns(matrix.rows()) {
    for (int row = 0; row < matrix.rows(); ++row) {
      for_nonzeros(matrix, row, [&](int column, double value) {
        rows[row].add(value);
        columns[column].add(value);
      });
    }
  }

  std::vector<Sum> rows, columns;
};

Finding empty_line(System const& system, RowColumnSums const& sums, Rhs const& b) {
  for (int row = 0; row < system.rows(); ++row) {
    if (!sums.rows[row].empty() || std::abs(b.at(row)) <= b.allowed(row)) continue;
    return Singularity{
        fmt::format("row {} is empty", row + 1),
        fmt::format("b is {} there. Give that row an equation, or make b 0 there", b.at(row))};
  }
  for (int i = 0; i < system.rows(); ++i) {
    if (!sums.rows[i].empty() && !sums.columns[i].empty()) continue;
    return Singularity{
        fmt::format("{} {} is empty", sums.rows[i].empty() ? "row" : "column", i + 1), {}};
  }
  return {};
}

Finding equal_rows(System const& system, Rhs const& b) {
  auto const entries_of = [&](int row) {
    std::vector<std::pair<int, double>> entries;
    for_nonzeros(system.matrix, row,
                 [&](int at, double value) { entries.emplace_back(at, value); });
    return entries;
  };
  std::vector<std::pair<std::size_t, int>> hashes;
  for (int row = 0; row < system.rows(); ++row) {
    std::size_t hash = 0;
    for_nonzeros(system.matrix, row, [&](int column, double value) {
      hash = (hash + column) * 1'000'003 + std::hash<double>()(value);
    });
    if (hash != 0) hashes.emplace_back(hash, row);
  }
  std::sort(hashes.begin(), hashes.end());
  Finding found;
  for (std::size_t i = 1; i < hashes.size() && (!found || found->conflict.empty()); ++i) {
    int const one = hashes[i - 1].second;
    int const other = hashes[i].second;
    if (hashes[i - 1].first != hashes[i].first || entries_of(one) != entries_of(other)) continue;
    Singularity pair = {fmt::format("rows {} and {} are equal", one + 1, other + 1), {}};
    double const first = b.at(one);
    double const second = b.at(other);
    if (std::abs(first - second) > 2 * b.allowed(one))
      pair.conflict = fmt::format("b is {} and {} there. Replace one of them", first, second);
    keep_worse(found, pair);
  }
  return found;
}

// Returns the lowest row of each row's connected component, found by union-find.
std::vector<int> first_rows_of_parts(io::SparseMatrix const& matrix) {
  std::vector<int> first(matrix.rows());
  std::iota(first.begin(), first.end(), 0);
  auto const root = [&](int row) {
    while (first[row] != row) row = first[row] = first[first[row]];
    return row;
  };
  for (int row = 0; row < matrix.rows(); ++row) {
    for_nonzeros(matrix, row, [&](int column, double /*value*/) {
      int const one = root(row);
      int const other = root(column);
      first[std::max(one, other)] = std::min(one, other);
    });
  }
  for (int row = 0; row < matrix.rows(); ++row) first[row] = root(row);
  return first;
}

// Finds a connected component whose rows or columns each sum to zero, as in a Laplacian with only
// Neumann boundaries, or a Markov chain's generator.
Finding floating_part(System const& system, RowColumnSums const& sums, Rhs const& b) {
  struct Part {
    int size = 0;
    bool rows_vanish = true, columns_vanish = true;
    double rhs_sum = 0, allowed_squares = 0;
  };
  std::vector<int> const first = first_rows_of_parts(system.matrix);
  std::vector<Part> parts(first.size());
  for (int row = 0; row < system.rows(); ++row) {
    Part& part = parts[first[row]];
    ++part.size;
    part.rows_vanish &= sums.rows[row].vanishes();
    part.columns_vanish &= sums.columns[row].vanishes();
    part.rhs_sum += b.at(row);
    part.allowed_squares += b.allowed(row) * b.allowed(row);
  }
  Finding found;
  for (int row = 0; row < system.rows(); ++row) {
    Part const& part = parts[row];
    if (part.size < 2 || !(part.rows_vanish || part.columns_vanish)) continue;
    Singularity floating = {fmt::format("the {} {} connected to number {} each sum to zero",
                                        part.size, part.rows_vanish ? "rows" : "columns", row + 1),
                            {}};
    // A x then sums to zero for any x, so the mean of b stays in the residual.
    if (part.columns_vanish && std::abs(part.rhs_sum) > std::sqrt(part.allowed_squares)) {
      floating.conflict = fmt::format(
          "b sums to {:.6g} over them. Fix the value of one of those unknowns, or subtract the "
          "mean from b there",
          part.rhs_sum);
    }
    keep_worse(found, floating);
  }
  return found;
}

}  // namespace

std::optional<int> first_zero_on_diagonal(System const& system) {
  for (int row = 0; row < system.matrix.rows(); ++row) {
    if (system.at(row, row) == 0) return row;
  }
  return std::nullopt;
}

std::optional<io::MatrixEntry> first_asymmetry(System const& system) {
  constexpr double rounding = 1e-12;
  io::SparseMatrix const& matrix = system.matrix;
  for (int row = 0; row < matrix.rows(); ++row) {
    for (auto entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry) {
      int const column = matrix.columns[entry];
      double const value = matrix.values[entry];
      double const mirrored = system.at(column, row);
      if (value == mirrored) continue;
      double const one = std::abs(system.at(row, row));
      double const other = std::abs(system.at(column, column));
      // The cap keeps a penalty on one diagonal entry from hiding any difference.
      double const scale = std::min(std::sqrt(one * other), 1e6 * std::min(one, other));
      if (std::abs(value - mirrored) > rounding * std::max(scale, std::abs(value)))
        return io::MatrixEntry{row, column, value};
    }
  }
  return std::nullopt;
}

std::optional<Singularity> find_singularity(System const& system, int side, double tolerance) {
  if (system.grid > 0) return {};
  Rhs const b(system, side, std::max(tolerance, 1e-14));
  RowColumnSums const sums(system.matrix);
  Finding found = empty_line(system, sums, b);
  keep_worse(found, floating_part(system, sums, b));
  keep_worse(found, equal_rows(system, b));
  return found;
}

}  // namespace yoke::solve
