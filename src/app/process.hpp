#pragma once

#include "yoke/core/stop.hpp"

// What the program does to its process. The library does none of this.
namespace yoke::app {

// GNU OpenMP spins for milliseconds at each barrier, which beside a busy process starves the very
// thread that it waits for. It reads its settings before main(), so this may restart the program
// with a shorter spin: call it first. It leaves alone a user's own wait policy, and pinned threads.
void restart_with_short_spins(char** argv);

// The signals that stop a run request the returned token. So do those that stop a command, but
// there a second one ends the program at once, in case the first finds it waiting to write.
StopToken catch_run_signals();
StopToken catch_command_signals();

// Tunes the allocator and starts Kokkos, if there is a device for it. Its destructor ends Kokkos.
struct Runtime {
  Runtime();
  ~Runtime();
};

}  // namespace yoke::app
