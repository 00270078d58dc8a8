#pragma once

namespace yoke {

// Asks long-running work to throw Interrupted; zero withdraws the request. Safe in a signal
// handler.
void request_stop(int signal);

// The signal that asked, or zero.
int stop_signal();

}  // namespace yoke
