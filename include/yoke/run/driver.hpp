#pragma once

#include "yoke/run/workload.hpp"

namespace yoke::run {

// What to do with a run that the folder already holds.
enum class Existing { refuse, resume, replace };

// Runs a deck to its end and fills the folder. It starts Kokkos, so call it once in a process.
// After SIGINT, SIGTERM or SIGHUP it writes a checkpoint and throws Interrupted.
void execute(io::Deck const& deck, WorkloadTypes const& types, io::Path const& folder,
             Existing existing);

}  // namespace yoke::run
