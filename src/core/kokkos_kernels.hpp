#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>

#include "yoke/core/kokkos.hpp"

// Hides the differences between Kokkos Kernels versions. It is separate because it compiles slowly.
namespace yoke {

template <class Real>
using LibraryMatrix =
    KokkosSparse::CrsMatrix<Real, int, Kokkos::Device<Exec, DeviceSpace>, void, int>;

// Computes out = matrix * in. Before version 4.2 it runs on the default instance, not on `exec`.
template <class Real>
void library_product([[maybe_unused]] Exec const& exec, LibraryMatrix<Real> const& matrix,
                     DeviceVector<Real const> const& in, DeviceVector<Real> const& out) {
#if KOKKOS_VERSION >= 40200
  KokkosSparse::spmv(exec, "N", Real{1}, matrix, in, Real{0}, out);
#else
  if (!device_is_host) Kokkos::fence();
  KokkosSparse::spmv("N", Real{1}, matrix, in, Real{0}, out);
  if (!device_is_host) Kokkos::fence();
#endif
}

}  // namespace yoke
