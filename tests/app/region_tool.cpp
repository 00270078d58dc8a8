// A library for Kokkos Tools, which prints where regions begin and end.
#include <cstdio>

extern "C" {

void kokkosp_push_profile_region(char const* name) { std::printf("push %s\n", name); }

void kokkosp_pop_profile_region() { std::printf("pop\n"); }

// With a kernel's callbacks Kokkos fences, as it does for the usual tools.
void kokkosp_begin_parallel_for(char const* /*name*/, unsigned /*device*/, unsigned long* /*id*/) {}

void kokkosp_end_parallel_for(unsigned long /*id*/) {}
}
