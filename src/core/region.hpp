#pragma once

namespace yoke {

// A named phase for Kokkos Tools, for as long as it lives. Only on the thread that started Kokkos.
class Region {
 public:
  explicit Region(char const* name);
  ~Region();
  Region(Region const&) = delete;
  Region& operator=(Region const&) = delete;

  // Ends this phase, and begins the next.
  void next(char const* name) const;
};

// A tool fences at every kernel and expects one thread: it rules out graphs and resident kernels.
bool profiler_attached();

}  // namespace yoke
