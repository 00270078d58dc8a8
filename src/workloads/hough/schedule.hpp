#pragma once

#include "yoke/core/kokkos.hpp"

// How these kernels divide their work on cores and on a GPU. None of it changes a result.
namespace yoke::hough::schedule {

constexpr bool on_cores = device_is_host;  // Cores vote with vectors, and sort with std::sort.

// Bins in a team's scratch memory. Kokkos keeps 4 of a GPU's 48 kB, and a host's team has less.
constexpr int widest_window = device_is_host ? 2000 : 5600;

}  // namespace yoke::hough::schedule
