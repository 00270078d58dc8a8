#pragma once

#include "yoke/core/detail/intrinsics.hpp"

// A parallel_for over warps, for a kernel of many thousand instructions. nvcc does not inline so
// much into Kokkos's own entry point, and every constant of the functor then costs a load from
// memory. On the host, a warp is one thread, and so is a team.
namespace yoke {

#ifdef KOKKOS_ENABLE_CUDA
template <int most_warps, class Functor>
__global__ __launch_bounds__(most_warps* warp_size,
                             1) void warp_kernel(__grid_constant__ Functor const functor,
                                                 int scratch_bytes) {
  extern __shared__ __align__(16) char team_scratch[];
  functor(static_cast<int>(blockIdx.x * blockDim.y + threadIdx.y), static_cast<int>(threadIdx.x),
          team_scratch + threadIdx.y * scratch_bytes);
}
#endif

// Calls functor(warp, lane, scratch), where each warp has scratch memory of its own. A team of
// `most_warps` gets all of a multiprocessor's registers.
template <int most_warps, class Functor>
void for_warps(char const* label, Exec const& exec, int teams, int warps_per_team,
               [[maybe_unused]] int scratch_bytes, Functor const& functor) {
#ifdef KOKKOS_ENABLE_CUDA
  auto* const kernel = warp_kernel<most_warps, Functor>;
  int const bytes = warps_per_team * scratch_bytes;
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  std::uint64_t id = 0;
  Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(exec), &id);
  kernel<<<teams, dim3(warp_size, warps_per_team), bytes, exec.cuda_stream()>>>(functor,
                                                                                scratch_bytes);
  Kokkos::Tools::endParallelFor(id);
#else
  Kokkos::parallel_for(label, uneven(exec, teams * warps_per_team),
                       [&](Index warp) { functor(static_cast<int>(warp), 0, nullptr); });
#endif
}

// A barrier for such a team, which returns whether any of its threads passes true.
KOKKOS_FORCEINLINE_FUNCTION bool any_in_team(bool mine) {
#ifdef __CUDA_ARCH__
  return __syncthreads_or(mine) != 0;
#else
  return mine;
#endif
}

}  // namespace yoke
