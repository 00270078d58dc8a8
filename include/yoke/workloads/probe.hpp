#pragma once

#include "yoke/run/workload.hpp"

// Measures the machine, and advises on how to use it.
namespace yoke::probe {

run::Plan plan(io::Deck& deck, std::uint64_t seed);

}  // namespace yoke::probe
