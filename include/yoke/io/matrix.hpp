#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::io {

// A square matrix in compressed sparse row (CSR) form, 0-based, with sorted and unique columns.
struct SparseMatrix {
  static constexpr int max_rows = 1'000'000'000;

  std::vector<std::int64_t> starts = {0};
  std::vector<int> columns;
  std::vector<double> values;

  [[nodiscard]] int rows() const { return static_cast<int>(starts.size() - 1); }
};

struct MatrixEntry {
  int row, column;
  double value;
};

// Builds a matrix from entries with indices in [0, rows). Duplicates are summed in the order given.
SparseMatrix compress(int rows, std::vector<MatrixEntry> const& entries);

// The most memory, and the largest absolute value, that a reader accepts.
struct MatrixLimits {
  double free_bytes;
  double largest_value;

  // Returns an error message if reading such a matrix would exceed the limits, or an empty string.
  [[nodiscard]] std::string too_large(double rows, double entries) const;
};

// Returns whether the first 1,024 bytes have a Matrix Market banner.
bool is_matrix_market(std::string_view text);

// Parses a square Matrix Market matrix: coordinate or array; real, integer, unsigned-integer or
// pattern; general, symmetric, hermitian or skew-symmetric. An array's zeros are left out, and
// listed zeros are kept. Throws InputError, naming `origin` and the line, for bad input.
SparseMatrix read_matrix_market(std::string_view text, std::string const& origin,
                                MatrixLimits const& limits);

struct DenseColumns {
  int rows;
  std::vector<double> values;  // (column, row)
};

// Does the same for a matrix of any shape, and returns all its values.
DenseColumns read_market_columns(std::string_view text, std::string const& origin,
                                 MatrixLimits const& limits);

}  // namespace yoke::io
