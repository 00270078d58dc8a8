#pragma once

#include "core/threads.hpp"
#include "yoke/core/kokkos.hpp"

// How the kernels divide their work on a CPU and on a GPU. None of it changes a result.
namespace yoke::life::schedule {

// Cores collide, sense, move and sort the bodies in bands of the world: see bands.hpp.
constexpr bool has_core_kernels = device_is_host;

// Adjacent GPU threads take adjacent items, for coalescing. A CPU thread takes a contiguous block.
constexpr bool interleaved = !device_is_host;

constexpr int sensing_lanes = team_threads(8);  // Threads that share a creature's field of view.

// Returns the number of host threads on a CPU, and `on_gpu` on a GPU.
inline int workers(int on_gpu) { return device_is_host ? host_threads() : on_gpu; }

}  // namespace yoke::life::schedule
