#include "product.hpp"

namespace yoke::solve {
namespace {

template <class Times>
void store(Exec const& exec, Passes const& passes, Gate gate, Times times, double const* weights,
           double* out) {
  sum_pass<0, Times::together>(
      exec, "yoke::solve::product", passes, gate,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites& write) {
        write(out, weighted(weights, i, times(i)));
        return Sums<0>{};
      },
      NoFinish());
}

void measure(Exec const& exec, Passes const& passes, double const* x, double const* product,
             double const* weights) {
  sum_pass<3>(
      exec, "yoke::solve::norms", passes, Gate::always,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites&) {
        double const scaled = weighted(weights, i, product[i]);
        return Sums<3>{{product[i] * product[i], scaled * scaled, x[i] * product[i]}};
      },
      KOKKOS_LAMBDA(Sums<3> const& sums, Control& control) {
        control.measured = control.relative({sums[0], sums[1]});
        control.scalars.rho = sums[2];
      });
}

// Multiplies each value by a pseudo-random factor of mean 0 and variance 1, to stop cancellation.
void scramble(Exec const& exec, Passes const& passes, double const* x, double* out) {
  sum_pass<0>(
      exec, "yoke::solve::scramble", passes, Gate::always,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites& write) {
        // A multiplicative hash of the row, by the golden ratio.
        constexpr std::uint32_t golden = 0x9E3779B9U;
        std::uint32_t bits = (static_cast<std::uint32_t>(i) + 1) * golden;
        bits = (bits ^ (bits >> 15U)) * golden;
        write(out, x[i] * (1.732 * (bits / 2147483648.0 - 1)));
        return Sums<0>{};
      },
      NoFinish());
}

}  // namespace

void store_product(Exec const& exec, Passes const& passes, Gate gate,
                   DeviceOperator::Times const& times, double const* weights, double* out) {
  std::visit([&](auto product) { store(exec, passes, gate, product, weights, out); }, times);
}

ProductSize size_of_product(Exec const& exec, Passes const& passes, DeviceOperator const& matrix,
                            double const* x, double const* weights, double* spare,
                            double* other_spare) {
  auto const norms_of_product = [&](double const* vector) {
    store_product(exec, passes, Gate::always, matrix.times(exec, vector, spare), nullptr, spare);
    measure(exec, passes, vector, spare, weights);
    Control const control = to_host(exec, DeviceVector<Control>(passes.control, 1))[0];
    return ProductSize::Size{control.measured, control.scalars.rho};
  };
  scramble(exec, passes, x, other_spare);
  return {norms_of_product(x), norms_of_product(other_spare)};
}

}  // namespace yoke::solve
