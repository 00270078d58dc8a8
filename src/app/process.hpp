#pragma once

#include "yoke/core/stop.hpp"

// Process-wide setup. Only the program does this, and never the library.
namespace yoke::app {

// GNU OpenMP spins for milliseconds at each barrier, which beside a busy process starves the very
// thread that it waits for. It reads its settings before main(), so this may restart the program
// with a shorter spin: call it first. It leaves alone a user's own wait policy, and pinned threads.
void restart_with_short_spins(char** argv);

// These install handlers that turn stop signals into a request on the returned token. For commands
// other than `run`, a second signal ends the program at once, in case it is blocked on a write.
StopToken catch_run_signals();
StopToken catch_command_signals();

// Tunes the allocator and starts Kokkos, if there is a device for it. Its destructor ends Kokkos.
struct Runtime {
  Runtime();
  ~Runtime();
};

}  // namespace yoke::app
