#pragma once

// Marks arithmetic that kernels and host code share, in headers that need no Kokkos.
#ifdef __CUDACC__
#define YOKE_INLINE __host__ __device__ __forceinline__
#else
#define YOKE_INLINE inline __attribute__((always_inline))
#endif

// Before a loop whose iterations touch no memory in common, so that a host compiler vectorises it.
#if defined(__CUDACC__) || defined(__clang__)
#define YOKE_INDEPENDENT
#else
#define YOKE_INDEPENDENT _Pragma("GCC ivdep")
#endif
