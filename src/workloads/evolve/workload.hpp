#pragma once

#include "settings.hpp"
#include "yoke/run/workload.hpp"

namespace yoke::evolve {

// A step of this workload is a generation of one of its seeds.
std::unique_ptr<run::Workload> make_workload(Setup const& setup, run::Ranks const& ranks);

}  // namespace yoke::evolve
