#pragma once

#include "yoke/workloads/solve.hpp"

// Diagonal scalings of a system, found on the host.
namespace yoke::solve {

// Magnitudes within this factor of each other count as equal, which saves reading a vector.
constexpr double even_spread = 10;

// Returns 1 over each row's largest magnitude, or nothing if those are within even_spread.
std::vector<double> row_weights(System const& system);

// Returns the norm of b, weighted if there are weights. A zero b, which x = 0 solves, gives 1.
double norm_of_rhs(System const& system, int side, std::vector<double> const& weights);

// Returns the factor, at least 1, by which both norms can understate the residual of a stiff part
// held in place only by weak rows. Scaling shrinks its rows, and a huge b hides them unscaled.
double hidden_contrast(System const& system, int side, std::vector<double> const& weights);

// Returns factors that bring each column's largest magnitude to 1 after the rows are weighted. If
// `each` is false, or the columns are within even_spread, all columns get the same factor.
std::vector<double> column_weights(System const& system, std::vector<double> const& of_rows,
                                   bool each);

}  // namespace yoke::solve
