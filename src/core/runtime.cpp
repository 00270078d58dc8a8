#include "runtime.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "yoke/core/kokkos.hpp"

namespace yoke {

// Warnings are off: Kokkos would advise pinning threads, which then could not leave a busy core.
void ensure_kokkos() {
  if (Kokkos::is_initialized()) return;
#if KOKKOS_VERSION >= 30700
  Kokkos::initialize(Kokkos::InitializationSettings().set_disable_warnings(true));
#else
  Kokkos::InitArguments arguments;
  arguments.disable_warnings = true;
  Kokkos::initialize(arguments);
#endif
  std::atexit(end_kokkos);
}

void end_kokkos() {
  if (Kokkos::is_initialized()) Kokkos::finalize();
}

std::string backend_name() { return device_is_host ? "openmp" : "cuda"; }

std::string kokkos_version() {
  return fmt::format("{}.{}.{:02}", KOKKOS_VERSION / 10000, KOKKOS_VERSION / 100 % 100,
                     KOKKOS_VERSION % 100);
}

Region::Region(char const* name) { Kokkos::Profiling::pushRegion(name); }

Region::~Region() { Kokkos::Profiling::popRegion(); }

void Region::next(char const* name) const {
  Kokkos::Profiling::popRegion();
  Kokkos::Profiling::pushRegion(name);
}

bool profiler_attached() { return Kokkos::Tools::profileLibraryLoaded(); }

}  // namespace yoke
