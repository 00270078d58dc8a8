#pragma once

#include "yoke/run/workload.hpp"

// Measures the machine, and advises on how to use it.
namespace yoke::probe {

// Reads the probe.* keys and returns the plan of the run. The seed selects the test data. Throws
// InputError for a bad key.
run::Plan plan(io::Deck& deck, std::uint64_t seed);

}  // namespace yoke::probe
