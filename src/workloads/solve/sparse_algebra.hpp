#pragma once

#include <optional>

#include "core/huge_pages.hpp"
#include "matrix.hpp"

// Products and transposes of compressed rows on the device. One thread makes each row, in a fixed
// order, so every backend gets the same bits. All of these wait for the device.
namespace yoke::solve {

// Turns counts, with one spare entry at the end, into offsets. Returns their total.
Index accumulate(Exec const& exec, DeviceVector<int> const& counts);

// Returns left times right without the zeros of `left`, or nothing if that takes over `most_terms`
// multiplications, or too many for one thread in some row.
std::optional<CompressedRows> multiply(Exec const& exec, CompressedRows const& left,
                                       CompressedRows const& right, Index most_terms);

CompressedRows transpose(Exec const& exec, CompressedRows const& matrix, int columns);

// Allocates a vector that the caller will fill.
template <class T>
DeviceVector<T> unfilled(Exec const& exec, std::string const& name, Index size) {
  DeviceVector<T> view(
      Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "yoke::solve::" + name), size);
  prefer_huge_pages(view);
  return view;
}

}  // namespace yoke::solve
