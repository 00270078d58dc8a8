#pragma once

#include <chrono>
#include <cstdint>

#include "yoke/core/portable.hpp"

namespace yoke {

// Reads the GPU's global timer in device code, and the steady clock on the host.
YOKE_INLINE std::int64_t device_nanoseconds() {
#ifdef __CUDA_ARCH__
  std::int64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
#else
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
#endif
}

// Accumulates a stream's time per phase, by the device's clock, so that the host need not
// synchronise between kernels. It lives in device memory. Phase 0 is the time between runs of work.
struct PhaseClock {
  static constexpr int phases = 8;

  std::int64_t nanoseconds[phases];
  std::int64_t since;
  int current;
};

// Switches the clock to `phase`. One early thread of the phase's first kernel calls it.
struct PhaseStart {
  PhaseClock* clock = nullptr;
  int phase = 0;

  YOKE_INLINE void operator()() const {
    if (clock == nullptr) return;
    std::int64_t const now = device_nanoseconds();
    clock->nanoseconds[clock->current] += now - clock->since;
    clock->since = now;
    clock->current = phase;
  }
};

}  // namespace yoke
