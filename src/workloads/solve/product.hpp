#pragma once

#include "matrix.hpp"
#include "pass.hpp"

// Products with the matrix, as passes of their own.
namespace yoke::solve {

// Null weights are ones.
YOKE_INLINE double weighted(double const* weights, Index row, double value) {
  return weights != nullptr ? weights[row] * value : value;
}

void store_product(Exec const& exec, Passes const& passes, Gate gate,
                   DeviceOperator::Times const& times, double const* weights, double* out);

// Where the terms of A x are far larger than their sum, they cancel.
struct ProductSize {
  struct Size {
    Norms norms;    // Of A x, relative to b.
    double energy;  // x A x
  };

  Size sum;
  Size terms;  // An estimate of what it would be if none cancelled.
};

// It waits, and overwrites the Control's `measured` and `scalars`, and the two spare vectors.
ProductSize size_of_product(Exec const& exec, Passes const& passes, DeviceOperator const& matrix,
                            double const* x, double const* weights, double* spare,
                            double* other_spare);

}  // namespace yoke::solve
