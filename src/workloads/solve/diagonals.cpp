#include "diagonals.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace yoke::solve {

std::optional<Diagonals> Diagonals::of(io::SparseMatrix const& matrix) {
  Diagonals found;
  std::vector<int>& offsets = found.offsets;
  for (int row = 0; row < matrix.rows(); ++row) {
    for (auto entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry) {
      // The terms must be added in the order in which compressed rows would add them.
      if (entry > matrix.starts[row] && matrix.columns[entry] <= matrix.columns[entry - 1])
        return {};
      int const offset = matrix.columns[entry] - row;
      if (std::find(offsets.begin(), offsets.end(), offset) == offsets.end()) {
        if (offsets.size() == most) return {};
        offsets.push_back(offset);
        found.reach = std::max(found.reach, std::abs(offset));
      }
      double const value = matrix.values[entry];
      found.fit_floats &= std::abs(value) <= FLT_MAX && static_cast<float>(value) == value;
    }
  }
  std::sort(offsets.begin(), offsets.end());
  offsets.resize(std::max<std::size_t>(offsets.size() | 1U, 5));
  std::int64_t const rows = matrix.rows();
  bool const smaller =
      8 * static_cast<std::int64_t>(offsets.size()) * rows <= 12 * matrix.starts.back() + 4 * rows;
  if (!smaller || found.reach > rows / 8) return {};  // Vectors are padded by `reach`.
  return found;
}

}  // namespace yoke::solve
