#pragma once

#include "yoke/run/workload.hpp"

namespace yoke::app {

// All that a deck's `workload` can name, for the program and for Python.
run::WorkloadTypes workloads();

}  // namespace yoke::app
