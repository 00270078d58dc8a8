#pragma once

#include "yoke/core/kokkos.hpp"

// What a GPU can do and Kokkos does not offer. Each has a plain meaning on the host.
namespace yoke {

constexpr int warp_size = 32;

// Adds to a counter that only this team touches. It wraps, and returns the counter as it was. On
// the host, teams must have one thread. Kokkos's atomics would ask at run time which memory it is
// in, and not merge a warp's equal ones.
KOKKOS_FORCEINLINE_FUNCTION int add_in_team(int* counter, int amount = 1) {
#ifdef __CUDA_ARCH__
  return atomicAdd(counter, amount);
#else
  int const before = *counter;
  *counter = static_cast<int>(static_cast<unsigned>(before) + amount);
  return before;
#endif
}

// Adds 1 to a counter, and returns it as it was. The lanes of a warp that are here together, which
// must name the same counter, find each other by ballot and share one atomic.
KOKKOS_FORCEINLINE_FUNCTION int claim_together(int* counter) {
#ifdef __CUDA_ARCH__
  unsigned const here = __ballot_sync(__activemask(), 1);
  unsigned const lane = (threadIdx.y * blockDim.x + threadIdx.x) % warp_size;
  int const before = __popc(here & ((1U << lane) - 1));
  int const first = before == 0 ? atomicAdd(counter, __popc(here)) : 0;
  return __shfl_sync(here, first, __ffs(here) - 1) + before;
#else
  return Kokkos::atomic_fetch_add(counter, 1);
#endif
}

// Reads what will not be needed again soon, and should leave the caches first.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T streamed(T const* value) {
#ifdef __CUDA_ARCH__
  return __ldcs(value);
#else
  return *value;
#endif
}

// Reads what may have changed since the kernel began, which the read-only cache would miss.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T coherent(T const* value) {
#ifdef __CUDA_ARCH__
  return __ldca(value);
#else
  return *value;
#endif
}

// For kernels that a transfer::Graph lets overlap. Elsewhere these do nothing.
KOKKOS_FORCEINLINE_FUNCTION void let_next_kernel_start() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

KOKKOS_FORCEINLINE_FUNCTION void await_previous_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// A team's barrier without the memory fence that Kokkos puts before it, which a GPU's does not
// need.
KOKKOS_FORCEINLINE_FUNCTION void quick_barrier([[maybe_unused]] Team const& team) {
#ifdef __CUDA_ARCH__
  __syncthreads();
#else
  team.team_barrier();
#endif
}

// A team's barrier that its warps may reach from different places, which __syncthreads() forbids.
KOKKOS_FORCEINLINE_FUNCTION void barrier_by_warps([[maybe_unused]] Team const& team) {
#ifdef __CUDA_ARCH__
  asm volatile("barrier.sync 0;" ::: "memory");
#else
  team.team_barrier();
#endif
}

// Whether some thread of the warp says so. All of them must ask. A host thread is a warp.
KOKKOS_FORCEINLINE_FUNCTION bool any_in_warp(bool mine) {
#ifdef __CUDA_ARCH__
  return __any_sync(~0U, mine) != 0;
#else
  return mine;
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
