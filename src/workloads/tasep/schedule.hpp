#pragma once

#include "yoke/core/kokkos.hpp"

// How these kernels divide their work on cores and on a GPU. None of it changes a result.
namespace yoke::tasep::schedule {

constexpr bool has_core_kernel = device_is_host;

// What a multiprocessor does in some hundredths of a second: strands' levels, or events.
constexpr double sweep_budget = device_is_host ? 1e7 : 4e7;
constexpr double event_budget = device_is_host ? 3e6 : 3e7;

// A core draws the random numbers of several events at once, in vector lanes.
constexpr int drawn_together = device_is_host ? 16 : 1;

// A core would often mispredict whether an event is ready, so it writes to its queue either way.
constexpr bool avoids_branches = device_is_host;

}  // namespace yoke::tasep::schedule
