#pragma once

// Marks arithmetic that kernels and host code share, in headers that need no Kokkos.
#ifdef __CUDACC__
#define YOKE_INLINE __host__ __device__ __forceinline__
#elif defined(__SANITIZE_ADDRESS__)
#define YOKE_INLINE inline  // GCC takes many minutes to instrument the batched engine in one piece.
#else
#define YOKE_INLINE inline __attribute__((always_inline))
#endif

// Put before a loop, these force or forbid its unrolling in device code.
#ifdef __CUDA_ARCH__
#define YOKE_UNROLLED _Pragma("unroll")
#define YOKE_UNROLLED_8 _Pragma("unroll 8")
#define YOKE_ROLLED _Pragma("unroll 1")
#else
#define YOKE_UNROLLED
#define YOKE_UNROLLED_8
#define YOKE_ROLLED
#endif

// Put before a short loop of constant length, this unrolls it early enough to keep arrays in
// registers.
#ifdef __CUDACC__
#define YOKE_EACH_WORD YOKE_UNROLLED
#else
#define YOKE_EACH_WORD _Pragma("GCC unroll 32")
#endif

// Put before a loop whose iterations share no memory, this lets GCC vectorise it.
#if defined(__CUDACC__) || defined(__clang__)
#define YOKE_INDEPENDENT
#else
#define YOKE_INDEPENDENT _Pragma("GCC ivdep")
#endif
