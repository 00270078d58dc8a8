#pragma once

#include <omp.h>

#include "core/threads.hpp"
#include "schedule.hpp"
#include "yoke/core/kokkos.hpp"
#include "yoke/workloads/life.hpp"

namespace yoke::life {

// A census's counters, in so many copies that threads seldom meet at one.
struct Counters {
  explicit Counters(Exec const& exec)
      : copies(labelled(exec, "yoke::life::counters"), schedule::workers(gpu_copies),
               round_up(Census::kinds, 16)) {}

  // `item` is whatever the thread works on.
  KOKKOS_INLINE_FUNCTION void add([[maybe_unused]] int item, Count count, Index amount) const {
#ifdef __CUDA_ARCH__
    Kokkos::atomic_add(&copies(item & (gpu_copies - 1), static_cast<int>(count)), amount);
#else
    copies(omp_get_thread_num(), static_cast<int>(count)) += amount;
#endif
  }

  static constexpr int gpu_copies = 256;
  DeviceMatrix<Index> copies;  // (copy, count)
};

}  // namespace yoke::life
