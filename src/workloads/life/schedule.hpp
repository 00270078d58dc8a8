#pragma once

#include "core/threads.hpp"
#include "yoke/core/kokkos.hpp"

// How these kernels divide their work on cores and on a GPU. None of it changes a result.
namespace yoke::life::schedule {

// A GPU enters each body into its cell as it moves it. Cores do that in a pass of their own.
constexpr bool enters_while_moving = !device_is_host;

// A GPU's neighbouring threads take neighbouring items, and a core takes a run of them.
constexpr bool interleaved = !device_is_host;

constexpr int sensing_lanes = team_threads(8);  // Threads that share a creature's field of view.

// As many as the host has threads, or `on_gpu`.
inline int workers(int on_gpu) { return device_is_host ? host_threads() : on_gpu; }

}  // namespace yoke::life::schedule
