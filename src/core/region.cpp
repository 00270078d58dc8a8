#include "region.hpp"

#include "yoke/core/kokkos.hpp"

namespace yoke {

Region::Region(char const* name) { Kokkos::Profiling::pushRegion(name); }

Region::~Region() { Kokkos::Profiling::popRegion(); }

void Region::next(char const* name) const {
  Kokkos::Profiling::popRegion();
  Kokkos::Profiling::pushRegion(name);
}

bool profiler_attached() { return Kokkos::Tools::profileLibraryLoaded(); }

}  // namespace yoke
