#pragma once

#include "yoke/core/kokkos.hpp"

// Tuning that differs between CPUs and GPUs. None of it changes a result.
namespace yoke::hough::schedule {

constexpr bool on_cores = device_is_host;  // CPUs vote in SIMD loops and sort with std::sort.

// The most rho bins per angle in team scratch. Kokkos reserves 4 of a GPU's 48 kB, and a host team
// has less still.
constexpr int widest_window = device_is_host ? 2000 : 5600;

}  // namespace yoke::hough::schedule
