#pragma once

#include <optional>

#include "yoke/io/matrix.hpp"

namespace yoke::solve {

// Where the entries of a matrix from a structured grid lie. Stored so, it needs no indices.
struct Diagonals {
  static constexpr int most = 9;

  // Nothing if they are too many, too empty or too far out to be worth it.
  static std::optional<Diagonals> of(io::SparseMatrix const& matrix);

  // (diagonal, row), with rows of `pitch` values. They must be 0 to begin with.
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

  std::vector<int> offsets;  // Rising, and then zeros for empty ones up to 5, 7 or 9.
  int reach = 0;             // The largest magnitude among them.
  bool fit_floats = true;    // Without losing a bit.
};

}  // namespace yoke::solve
