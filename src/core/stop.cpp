#include "yoke/core/stop.hpp"

#include <atomic>

namespace yoke {
namespace {
std::atomic<int> requested{0};
}

void request_stop(int signal) { requested.store(signal, std::memory_order_relaxed); }

int stop_signal() { return requested.load(std::memory_order_relaxed); }

}  // namespace yoke
