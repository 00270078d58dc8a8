#pragma once

#include "matrix.hpp"
#include "pass.hpp"

// Matrix-vector products that run as separate passes, not fused into a method's kernels.
namespace yoke::solve {

// Null `weights` stand for all ones.
YOKE_INLINE double weighted(double const* weights, Index row, double value) {
  return weights != nullptr ? weights[row] * value : value;
}

void store_product(Exec const& exec, Passes const& passes, Gate gate,
                   DeviceOperator::Times const& times, double const* weights, double* out);

// Measures cancellation in A x, which shows as `terms` being far larger than `sum`.
struct ProductSize {
  struct Size {
    Norms norms;    // The norms of A x, relative to b's.
    double energy;  // x A x
  };

  Size sum;
  Size terms;  // An estimate of `sum` if no terms cancelled.
};

// Waits for the device. Overwrites the Control's `measured` and `scalars`, and both spare vectors.
ProductSize size_of_product(Exec const& exec, Passes const& passes, DeviceOperator const& matrix,
                            double const* x, double const* weights, double* spare,
                            double* other_spare);

}  // namespace yoke::solve
