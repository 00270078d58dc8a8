#pragma once

#include <optional>

#include "matrix.hpp"

// Smoothed aggregation (Vanek, Mandel and Brezina, 1996), for matrices on which constants vary
// little. Aggregates grow around roots that are over two steps apart (Bell, Dalton and Olson,
// 2012).
namespace yoke::solve {

// A level's matrix, and what the sums that made each of its diagonal entries would be without
// signs. An entry far below that is rounding error.
struct LevelMatrix {
  CompressedRows rows;
  DeviceVector<double> magnitudes;  // Empty on the finest level, where nothing was summed.
};

struct Coarsening {
  CompressedRows prolongation, restriction;
  LevelMatrix coarse;
};

// Returns nothing if the matrix has too few strong links, or its products would fill in too much.
std::optional<Coarsening> coarsen(Exec const& exec, LevelMatrix const& fine);

// Returns 1 over each row's sum of magnitudes, with its diagonal's sign; 0 where that is noise.
DeviceVector<double> inverse_row_sums(Exec const& exec, LevelMatrix const& matrix);

// Returns a small matrix's inverse, without the unknowns that a singular one leaves free.
CompressedRows dense_inverse(Exec const& exec, LevelMatrix const& matrix);

}  // namespace yoke::solve
