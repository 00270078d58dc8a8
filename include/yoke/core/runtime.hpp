#pragma once

#include <string>

namespace yoke {

// Starts Kokkos and ends it. A process makes one, before any view.
class Runtime {
 public:
  Runtime();
  ~Runtime();
  Runtime(Runtime const&) = delete;
  Runtime& operator=(Runtime const&) = delete;
};

// "openmp" or "cuda".
std::string backend_name();

std::string kokkos_version();

}  // namespace yoke
