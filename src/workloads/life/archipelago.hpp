#pragma once

#include "config.hpp"

namespace yoke::life {

// A ring of islands, each of which sends brains to the next. A rank has a run of them.
std::unique_ptr<run::Workload> make_archipelago(Config const& config, run::Ranks const& ranks);

}  // namespace yoke::life
