#pragma once

#include "yoke/core/kokkos.hpp"

// Tuning that differs between CPUs and GPUs. None of it changes a result.
namespace yoke::probe::schedule {

// GPU threads make coalesced 16-byte loads, while a CPU core reads consecutive cache lines.
constexpr bool interleaved = !device_is_host;
constexpr int lanes = device_is_host ? 32 : 4;

// These give enough independent sums to hide latency, and enough items to fill a multiprocessor.
constexpr int chains = device_is_host ? 96 : 16;
constexpr int arithmetic_items = device_is_host ? 64 : 8192;
constexpr int readers_of_thread = device_is_host ? 64 : 4;
constexpr int readers = device_is_host ? readers_of_thread : 4096;

}  // namespace yoke::probe::schedule
