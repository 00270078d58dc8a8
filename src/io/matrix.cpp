#include "yoke/io/matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "core/threads.hpp"
#include "text.hpp"

namespace yoke::io {
namespace {

// Buckets the entries by row, keeping their order. The writes are random accesses, so each thread
// scans all entries and fills only its own range of rows.
void scatter_into_rows(std::vector<MatrixEntry> const& entries, SparseMatrix& matrix) {
  auto const for_own_entries = [&](auto const& visit) {
    on_host_threads([&](int thread, int threads) {
      std::int64_t const first = std::int64_t{matrix.rows()} * thread / threads;
      std::int64_t const end = std::int64_t{matrix.rows()} * (thread + 1) / threads;
      auto const own_rows = static_cast<std::uint64_t>(end - first);
      std::array<MatrixEntry const*, 256> own{};
      for (auto entry = entries.rbegin(); entry != entries.rend();) {
        std::size_t count = 0;  // Branch-free, so that the cache misses can overlap.
        for (; count < own.size() && entry != entries.rend(); ++entry) {
          own[count] = &*entry;
          count += static_cast<std::uint64_t>(entry->row - first) < own_rows ? 1 : 0;
        }
        for (std::size_t i = 0; i < count; ++i) visit(*own[i]);
      }
    });
  };
  for_own_entries([&](MatrixEntry const& entry) { ++matrix.starts[entry.row]; });
  std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
  for_own_entries([&](MatrixEntry const& entry) {
    std::int64_t const at = --matrix.starts[entry.row];
    matrix.columns[at] = entry.column;
    matrix.values[at] = entry.value;
  });
}

void sort_rows(SparseMatrix& matrix) {
  on_host_threads([&](int thread, int threads) {
    std::vector<std::pair<int, std::int64_t>> order;  // The position keeps the sort stable.
    std::vector<double> values;
    for (auto row = std::int64_t{matrix.rows()} * thread / threads;
         row < std::int64_t{matrix.rows()} * (thread + 1) / threads; ++row) {
      std::int64_t at = matrix.starts[row];
      values.assign(matrix.values.begin() + at, matrix.values.begin() + matrix.starts[row + 1]);
      order.clear();
      for (std::size_t i = 0; i < values.size(); ++i) order.emplace_back(matrix.columns[at + i], i);
      std::sort(order.begin(), order.end());
      for (auto const& [column, index] : order) {
        matrix.columns[at] = column;
        matrix.values[at++] = values[index];
      }
    }
  });
}

void merge_repeats(SparseMatrix& matrix) {
  std::int64_t kept = 0;
  for (int row = 0; row < matrix.rows(); ++row) {
    for (auto i = std::exchange(matrix.starts[row], kept); i < matrix.starts[row + 1]; ++i) {
      if (kept > matrix.starts[row] && matrix.columns[kept - 1] == matrix.columns[i]) {
        matrix.values[kept - 1] += matrix.values[i];
      } else {
        matrix.columns[kept] = matrix.columns[i];
        matrix.values[kept++] = matrix.values[i];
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
  scatter_into_rows(entries, matrix);
  sort_rows(matrix);
  merge_repeats(matrix);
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
