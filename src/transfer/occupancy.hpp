#pragma once

#include <algorithm>
#include <optional>
#include <string>

// How many teams (CUDA's blocks) a GPU runs at once. A capability is written as 86 for 8.6.
namespace yoke::transfer {

// The most that can be resident on one multiprocessor.
struct MultiprocessorLimits {
  int threads;
  int teams;
  int scratch_bytes;  // Shared memory.
};

constexpr int oldest_capability = 70;

// Every supported card holds this many threads per multiprocessor, with 64 registers each.
constexpr int assured_resident_threads = 1024;

// A GPU that drives a screen is reset after a kernel of about two seconds. Work that grows with the
// input is cut into launches that a slow card ends within this time.
constexpr double longest_launch_seconds = 0.2;

// Returns the threads per multiprocessor from a table, as launch bounds need them at compile time.
constexpr int resident_threads_of(int capability) {
  if (capability == 75) return assured_resident_threads;
  bool const is_large =
      capability <= 80 || capability == 90 || capability == 100 || capability == 103;
  return is_large ? 2048 : 1536;
}

// Returns how many teams fit one multiprocessor. Registers are left to the launch bounds.
constexpr int resident_teams(MultiprocessorLimits const& limits, int threads, int scratch_bytes) {
  // Kokkos adds a double for each thread and two more, and the driver keeps a kilobyte.
  int const shared_bytes = scratch_bytes + 8 * (threads + 2) + 1024;
  return std::min({limits.threads / threads, limits.teams, limits.scratch_bytes / shared_bytes});
}

// Returns an error message with advice if kernels built for `compiled_for` cannot run on this card.
std::optional<std::string> card_mismatch(std::string const& name, int capability, int compiled_for);

}  // namespace yoke::transfer
