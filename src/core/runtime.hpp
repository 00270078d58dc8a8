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

// A scoped Kokkos Tools profiling region. Use it only on the thread that started Kokkos.
class Region {
 public:
  explicit Region(char const* name);
  ~Region();
  Region(Region const&) = delete;
  Region& operator=(Region const&) = delete;

  // Ends this region, and begins another.
  void next(char const* name) const;
};

// A Kokkos tool fences every kernel and expects one thread, so no graphs or persistent kernels run.
bool profiler_attached();

}  // namespace yoke
