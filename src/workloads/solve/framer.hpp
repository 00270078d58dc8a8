#pragma once

#include <functional>

#include "pass.hpp"
#include "yoke/workloads/solve.hpp"

namespace yoke::solve {

// Queues the kernels that turn x into a frame in device memory.
using Framer = std::function<void(void* frame)>;

Framer make_framer(Exec const& exec, System const& system, Saving const& saving,
                   Passes const& passes, double const* x);

}  // namespace yoke::solve
