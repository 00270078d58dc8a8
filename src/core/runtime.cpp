#include "yoke/core/runtime.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include "yoke/core/kokkos.hpp"

namespace yoke {

Runtime::Runtime() {
  // Each episode frees a world and makes another. Handing that memory back to the system in
  // between would cost page faults, and an interrupt on every core.
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  start_kokkos();
}

Runtime::~Runtime() { Kokkos::finalize(); }

std::string backend_name() { return device_is_host ? "openmp" : "cuda"; }

std::string kokkos_version() {
  return fmt::format("{}.{}.{:02}", KOKKOS_VERSION / 10000, KOKKOS_VERSION / 100 % 100,
                     KOKKOS_VERSION % 100);
}

}  // namespace yoke
