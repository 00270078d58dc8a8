#pragma once

#include "yoke/core/kokkos.hpp"

// What a GPU can do and Kokkos does not offer. Each has a plain meaning on the host.
namespace yoke {

// A team's barrier without the memory fence that Kokkos puts before it, which a GPU's does not
// need.
KOKKOS_FORCEINLINE_FUNCTION void quick_barrier([[maybe_unused]] Team const& team) {
#ifdef __CUDA_ARCH__
  __syncthreads();
#else
  team.team_barrier();
#endif
}

// Has a 32-bit integer in a register from here on, and not only when it is first used.
template <class Word>
KOKKOS_FORCEINLINE_FUNCTION void compute_now([[maybe_unused]] Word& value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(value));
#endif
}

}  // namespace yoke
