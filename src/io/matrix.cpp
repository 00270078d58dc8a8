#include "yoke/io/matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "yoke/io/text.hpp"

namespace yoke::io {
namespace {

void sort_and_merge_rows(SparseMatrix& matrix) {
  std::vector<std::pair<int, std::int64_t>> order;  // The second breaks ties.
  std::vector<double> values;
  std::int64_t kept = 0;
  for (int row = 0; row < matrix.rows(); ++row) {
    order.clear();
    values.clear();
    for (auto i = matrix.starts[row]; i < matrix.starts[row + 1]; ++i) {
      order.emplace_back(matrix.columns[i], values.size());
      values.push_back(matrix.values[i]);
    }
    std::sort(order.begin(), order.end());
    matrix.starts[row] = kept;
    for (auto const& [column, index] : order) {
      if (kept > matrix.starts[row] && matrix.columns[kept - 1] == column) {
        matrix.values[kept - 1] += values[index];
      } else {
        matrix.columns[kept] = column;
        matrix.values[kept++] = values[index];
      }
    }
  }
  matrix.starts.back() = kept;
  matrix.columns.resize(kept);
  matrix.values.resize(kept);
}

}  // namespace

SparseMatrix compress(int rows, std::vector<MatrixEntry> const& entries) {
  SparseMatrix matrix{std::vector<std::int64_t>(rows + 1), std::vector<int>(entries.size()),
                      std::vector<double>(entries.size())};
  for (MatrixEntry const& entry : entries) ++matrix.starts[entry.row];
  std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    std::int64_t const at = --matrix.starts[entry->row];
    matrix.columns[at] = entry->column;
    matrix.values[at] = entry->value;
  }
  sort_and_merge_rows(matrix);
  return matrix;
}

std::string MatrixLimits::too_large(double rows, double entries) const {
  if (rows > SparseMatrix::max_rows) {
    return fmt::format("{:.0f} rows are past the limit of {}", rows, SparseMatrix::max_rows);
  }
  double const bytes =
      rows * sizeof(std::int64_t) + entries * (sizeof(MatrixEntry) + sizeof(int) + sizeof(double));
  if (bytes <= free_bytes) return {};
  return fmt::format("{:.0f} rows and {:.0f} entries need {} of memory, where {} is free", rows,
                     entries, format_bytes(bytes), format_bytes(free_bytes));
}

}  // namespace yoke::io
