#pragma once

#include "yoke/neural/policy.hpp"
#include "yoke/physics/task.hpp"
#include "yoke/run/workload.hpp"

namespace yoke::evolve {

// Plays a judging episode of `steps` steps again, on this thread, and gives the report its film.
void add_replay(run::Findings& findings, physics::Task const& task, neural::Policy const& policy,
                RandomId const& id, int steps);

}  // namespace yoke::evolve
