#pragma once

#include <sys/mman.h>

#include <memory>

#include "yoke/core/kokkos.hpp"

namespace yoke {

// Prefetches on the host. It does nothing on a GPU, which hides latency with other threads.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] void const* address) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(address);
#endif
}

// Asks for transparent huge pages on the host, before the vector is first written. That saves page
// faults, and TLB misses in random reads of a large array.
template <class T>
void prefer_huge_pages(DeviceVector<T> const& view) {
  constexpr std::size_t huge_page = 2 << 20;
  void* start = view.data();
  std::size_t bytes = view.size() * sizeof(T);
  if (device_is_host && std::align(huge_page, huge_page, start, bytes) != nullptr) {
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
}

// Allocates a zeroed vector in such pages.
template <class T>
DeviceVector<T> in_huge_pages(Exec const& exec, std::string const& label, std::size_t size) {
  DeviceVector<T> view(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size);
  prefer_huge_pages(view);
  Kokkos::deep_copy(exec, view, T{});
  return view;
}

}  // namespace yoke
