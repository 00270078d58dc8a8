#pragma once

// Marks arithmetic that kernels and host code share, in headers that need no Kokkos.
#ifdef __CUDACC__
#define YOKE_INLINE __host__ __device__ __forceinline__
#else
#define YOKE_INLINE inline __attribute__((always_inline))
#endif

// Before a loop that a GPU should have as written out, or as a loop.
#ifdef __CUDA_ARCH__
#define YOKE_UNROLLED _Pragma("unroll")
#define YOKE_ROLLED _Pragma("unroll 1")
#else
#define YOKE_UNROLLED
#define YOKE_ROLLED
#endif

// Before a loop whose iterations touch no memory in common, so that a host compiler vectorises it.
#if defined(__CUDACC__) || defined(__clang__)
#define YOKE_INDEPENDENT
#else
#define YOKE_INDEPENDENT _Pragma("GCC ivdep")
#endif
