#pragma once

#include "yoke/run/workload.hpp"

namespace yoke::run {

// What to do with a run that the folder already holds.
enum class Existing { refuse, resume, replace };

// What a run has been given.
struct Allocation {
  Ranks ranks = {};             // All of them call execute(), and all throw if one does.
  double walltime_seconds = 0;  // Within which it stops, as at SIGALRM; 0: no limit.
};

// Runs a deck to its end and fills the folder. It starts Kokkos, so call it once in a process.
// After SIGINT, SIGTERM, SIGHUP or SIGUSR1 it writes a checkpoint and throws Interrupted.
void execute(io::Deck const& deck, WorkloadTypes const& types, io::Path const& folder,
             Existing existing);
void execute(io::Deck const& deck, WorkloadTypes const& types, io::Path const& folder,
             Existing existing, Allocation const& allocation);

}  // namespace yoke::run
