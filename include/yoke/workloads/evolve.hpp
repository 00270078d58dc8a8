#pragma once

#include "yoke/physics/task.hpp"
#include "yoke/run/workload.hpp"

// An evolution::Evolution as a workload, with a deck, a folder, checkpoints and a report.
namespace yoke::evolve {

// Plans a run on the task that the deck describes. Hand it to run::execute().
run::Plan plan(io::Deck& deck, std::uint64_t seed);

// Plans a run on the caller's own task. The deck has no tables `task` and `vary`.
run::Plan plan_task(io::Deck& deck, std::uint64_t seed, std::shared_ptr<physics::Task const> task);

}  // namespace yoke::evolve
