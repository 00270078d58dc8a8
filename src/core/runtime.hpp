#pragma once

#include <string>

namespace yoke {

// Initialises Kokkos unless the program already has. It is then finalised only when the process
// exits, since Kokkos cannot be initialised twice.
void ensure_kokkos();
void end_kokkos();

// "openmp" or "cuda".
std::string backend_name();

std::string kokkos_version();

}  // namespace yoke
