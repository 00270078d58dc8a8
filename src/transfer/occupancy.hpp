#pragma once

#include <algorithm>
#include <optional>
#include <string>

// How many teams (CUDA's blocks) a GPU runs at once. A capability is written as 86 for 8.6.
namespace yoke::transfer {

// What one multiprocessor holds.
struct MultiprocessorLimits {
  int threads;
  int teams;
  int scratch_bytes;  // Shared memory.
};

constexpr int oldest_capability = 70;

// On any supported card. At that number each may have 64 registers.
constexpr int assured_resident_threads = 1024;

// A GPU that drives a screen is reset after a kernel of about two seconds. Work that grows with the
// input is cut into launches that a slow card ends within this time.
constexpr double longest_launch_seconds = 0.2;

// The device's own figure comes only at run time, and launch bounds need one at compile time.
constexpr int resident_threads_of(int capability) {
  if (capability == 75) return assured_resident_threads;
  bool const is_large =
      capability <= 80 || capability == 90 || capability == 100 || capability == 103;
  return is_large ? 2048 : 1536;
}

// Registers apart, which launch bounds see to.
constexpr int resident_teams(MultiprocessorLimits const& limits, int threads, int scratch_bytes) {
  // Kokkos adds a double for each thread and two more, and the driver keeps a kilobyte.
  int const shared_bytes = scratch_bytes + 8 * (threads + 2) + 1024;
  return std::min({limits.threads / threads, limits.teams, limits.scratch_bytes / shared_bytes});
}

// Why kernels that were compiled for one capability cannot run on this card, and what to do.
std::optional<std::string> card_mismatch(std::string const& name, int capability, int compiled_for);

}  // namespace yoke::transfer
