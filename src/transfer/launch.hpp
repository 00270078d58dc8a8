#pragma once

#include "device.hpp"
#include "yoke/core/kokkos.hpp"

namespace yoke::transfer {

#ifdef __CUDA_ARCH_LIST__
constexpr int compiled_capability = std::min({__CUDA_ARCH_LIST__}) / 10;
#else
constexpr int compiled_capability = oldest_capability;
#endif

// Launches a kernel that is fastest with `wanted` teams on each multiprocessor. If the card holds
// that many, launch bounds limit the registers to fit them. Otherwise Kokkos would refuse that
// bound, so the kernel gets one that every card meets. The results are the same.
template <int threads, int wanted, class Kernel>
void launch_with_occupancy(char const* label, Exec const& exec, int teams, int scratch_bytes,
                           Kernel const& kernel) {
  auto const launch = [&](auto bounds) {
    Kokkos::TeamPolicy<Exec, decltype(bounds)> policy(exec, teams, threads);
    policy.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes));
    Kokkos::parallel_for(label, by_argument(policy), kernel);
  };
  constexpr int assured = std::min(wanted, assured_resident_threads / threads);
  constexpr int most = std::min(wanted, resident_threads_of(compiled_capability) / threads);
  if constexpr (most > assured) {
    if (resident_teams(multiprocessor_limits(), threads, scratch_bytes) >= most)
      return launch(Kokkos::LaunchBounds<threads, most>());
  }
  launch(Kokkos::LaunchBounds<threads, assured>());
}

}  // namespace yoke::transfer
