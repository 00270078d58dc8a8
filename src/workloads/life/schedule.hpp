#pragma once

#include "core/threads.hpp"
#include "yoke/core/kokkos.hpp"

// How the kernels divide their work on a CPU and on a GPU. None of it changes a result.
namespace yoke::life::schedule {

// A GPU counts each body into its grid cell as it moves it. A CPU does that in a separate pass.
constexpr bool enters_while_moving = !device_is_host;

// Adjacent GPU threads take adjacent items, for coalescing. A CPU thread takes a contiguous block.
constexpr bool interleaved = !device_is_host;

constexpr int sensing_lanes = team_threads(8);  // Threads that share a creature's field of view.

// Returns the number of host threads on a CPU, and `on_gpu` on a GPU.
inline int workers(int on_gpu) { return device_is_host ? host_threads() : on_gpu; }

}  // namespace yoke::life::schedule
