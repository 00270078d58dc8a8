#pragma once

#include "yoke/core/kokkos.hpp"

// CUDA intrinsics that Kokkos does not offer, each with a host fallback.
namespace yoke {

constexpr int warp_size = 32;

// A wrapping fetch-and-add on a counter that only this team touches. Host teams must have one
// thread. Kokkos's atomics would test the memory space at run time, and not aggregate a warp's
// equal updates.
KOKKOS_FORCEINLINE_FUNCTION int add_in_team(int* counter, int amount = 1) {
#ifdef __CUDA_ARCH__
  return atomicAdd(counter, amount);
#else
  int const before = *counter;
  *counter = static_cast<int>(static_cast<unsigned>(before) + amount);
  return before;
#endif
}

// Sets bits of a word that only this team touches, and returns the word as it was.
KOKKOS_FORCEINLINE_FUNCTION int or_in_team(int* word, int bits) {
#ifdef __CUDA_ARCH__
  return atomicOr(word, bits);
#else
  int const before = *word;
  *word = before | bits;
  return before;
#endif
}

// A warp-aggregated increment, which returns the old value. The active lanes of a warp share one
// atomic, so they must all pass the same counter.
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

// A streaming (evict-first) load, for data that will not be needed again soon.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T streamed(T const* value) {
#ifdef __CUDA_ARCH__
  return __ldcs(value);
#else
  return *value;
#endif
}

// A load that avoids the read-only cache, for data that may have changed since the kernel began.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T coherent(T const* value) {
#ifdef __CUDA_ARCH__
  return __ldca(value);
#else
  return *value;
#endif
}

// Programmatic dependent launch, for kernels that a transfer::Graph overlaps; otherwise no-ops.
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

// A team barrier without the memory fence that Kokkos adds, which a GPU does not need.
KOKKOS_FORCEINLINE_FUNCTION void quick_barrier([[maybe_unused]] Team const& team) {
#ifdef __CUDA_ARCH__
  __syncthreads();
#else
  team.team_barrier();
#endif
}

// A team barrier that warps may reach from different call sites, which __syncthreads() forbids.
KOKKOS_FORCEINLINE_FUNCTION void barrier_by_warps([[maybe_unused]] Team const& team) {
#ifdef __CUDA_ARCH__
  asm volatile("barrier.sync 0;" ::: "memory");
#else
  team.team_barrier();
#endif
}

// Whether any lane of the warp passes true. All lanes must call it. On the host a warp is a thread.
KOKKOS_FORCEINLINE_FUNCTION bool any_in_warp(bool mine) {
#ifdef __CUDA_ARCH__
  return __any_sync(~0U, mine) != 0;
#else
  return mine;
#endif
}

// Makes nvcc compute a 32-bit integer into a register here, rather than at its first use.
template <class Word>
KOKKOS_FORCEINLINE_FUNCTION void compute_now([[maybe_unused]] Word& value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(value));
#endif
}

}  // namespace yoke
