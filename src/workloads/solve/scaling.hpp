#pragma once

#include "yoke/workloads/solve.hpp"

// Diagonal scalings of a system, found on the host.
namespace yoke::solve {

// Magnitudes within this factor of each other count as equal, which saves reading a vector.
constexpr double even_spread = 10;

// One over each row's largest magnitude. It is empty if the rows are even, as a grid's are.
std::vector<double> row_weights(System const& system);

// Without weights, it is the plain norm. It is 1 where b is 0, which x = 0 then solves.
double norm_of_rhs(System const& system, std::vector<double> const& weights);

// The factor, from 1, by which both norms can understate the force on a stiff part of the system
// that only weak rows hold in place. Scaling shrinks its rows, and a huge b hides them unscaled.
double hidden_contrast(System const& system, std::vector<double> const& weights);

// What brings the largest magnitude of each column to 1, once the rows have those weights. Unless
// `each`, or if the columns are even, it is one factor for them all.
std::vector<double> column_weights(System const& system, std::vector<double> const& of_rows,
                                   bool each);

}  // namespace yoke::solve
