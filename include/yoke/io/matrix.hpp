#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::io {

// A square matrix in compressed rows, counted from 0. A row's columns rise, and none repeats.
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

// Repeated entries add up, in the order given.
SparseMatrix compress(int rows, std::vector<MatrixEntry> const& entries);

// What a reader may take on. Every complaint is an InputError that names the origin and the line.
struct MatrixLimits {
  double free_bytes;
  double largest_value;

  // The complaint, if gathering and compressing such a matrix would take too much.
  [[nodiscard]] std::string too_large(double rows, double entries) const;
};

bool is_matrix_market(std::string_view text);

// Coordinate or array; real, integer, unsigned-integer or pattern; general, symmetric, hermitian or
// skew-symmetric. An array's zeros are left out, and listed zeros are kept.
SparseMatrix read_matrix_market(std::string_view text, std::string const& origin,
                                MatrixLimits const& limits);

// The same, of one column or one row.
std::vector<double> read_market_vector(std::string_view text, std::string const& origin,
                                       MatrixLimits const& limits);

}  // namespace yoke::io
