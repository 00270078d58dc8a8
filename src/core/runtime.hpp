#pragma once

#include <string>

namespace yoke {

// Does nothing if the program has started Kokkos. Otherwise it starts it, to end when the process
// exits, since Kokkos cannot start twice.
void ensure_kokkos();
void end_kokkos();

// "openmp" or "cuda".
std::string backend_name();

std::string kokkos_version();

}  // namespace yoke
