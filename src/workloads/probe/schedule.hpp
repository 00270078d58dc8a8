#pragma once

#include "yoke/core/kokkos.hpp"

// How these kernels divide their work on cores and on a GPU. None of it changes a result.
namespace yoke::probe::schedule {

// A GPU's thread loads 16 bytes at a time beside its neighbours. A core loads a run of cache lines.
constexpr bool interleaved = !device_is_host;
constexpr int lanes = device_is_host ? 32 : 4;

// Enough sums in flight to hide the latency of one, and enough items to fill a multiprocessor.
constexpr int chains = device_is_host ? 96 : 16;
constexpr int arithmetic_items = device_is_host ? 64 : 8192;
constexpr int readers_of_thread = device_is_host ? 64 : 4;
constexpr int readers = device_is_host ? readers_of_thread : 4096;

}  // namespace yoke::probe::schedule
