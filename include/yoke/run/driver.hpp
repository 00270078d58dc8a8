#pragma once

#include <chrono>

#include "yoke/core/stop.hpp"
#include "yoke/run/workload.hpp"

namespace yoke::run {

// What to do with a run that the folder already holds.
enum class Existing { refuse, resume, replace };

// The processes and the time that a run may use.
struct Allocation {
  Ranks ranks = {};             // All of them call execute(), and all throw if one does.
  double walltime_seconds = 0;  // The run stops with a checkpoint within this time; 0: no limit.
  // The walltime is counted from this moment.
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

// How the caller stops and follows a run.
struct Monitor {
  StopToken stop = {};
  // Rank 0 calls it after each step. Without it, progress goes to standard error.
  std::function<void(Progress const&)> on_progress = {};
  // Gets the notes, warnings and results that would go to standard error and output, as whole
  // lines.
  std::function<void(std::string const&)> on_message = {};
};

// Runs a deck to its end and fills the folder. It starts Kokkos only if the program has not, and it
// installs no signal handler. Throws InputError for a bad deck or file. After a request to stop, or
// near the end of the walltime, it writes a checkpoint and throws Interrupted.
void execute(io::Deck const& deck, WorkloadTypes const& types, io::Path const& folder,
             Existing existing, Allocation const& allocation = {}, Monitor const& monitor = {});

}  // namespace yoke::run
