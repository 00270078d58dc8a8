#pragma once

#include <optional>

#include "yoke/io/matrix.hpp"

namespace yoke::solve {

// The diagonals that hold a structured-grid matrix's entries. This (DIA) format needs no indices.
struct Diagonals {
  static constexpr int most = 9;

  // Returns nothing if the diagonals are too many, too sparse or too far out for the format to pay.
  static std::optional<Diagonals> of(io::SparseMatrix const& matrix);

  // Fills `values`, which must start as zeros, as (diagonal, row) with `pitch` values per diagonal.
  template <class Value>
  void write(io::SparseMatrix const& matrix, std::int64_t pitch, Value* values) const {
    for (int row = 0; row < matrix.rows(); ++row) {
      int diagonal = 0;
      for (auto entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry) {
        while (offsets[diagonal] != matrix.columns[entry] - row) ++diagonal;
        values[diagonal * pitch + row] = static_cast<Value>(matrix.values[entry]);
      }
    }
  }

  std::vector<int> offsets;  // Ascending, then padded with zeros (empty diagonals) to 5, 7 or 9.
  int reach = 0;             // The largest absolute offset.
  bool fit_floats = true;    // Whether every value is exact as a float.
};

}  // namespace yoke::solve
