#pragma once

#include "config.hpp"
#include "yoke/run/workload.hpp"

namespace yoke::evolve {

// The deck's schedule, with a choice for whatever it leaves open.
Schedule choose_schedule(Config const& config, physics::Task const& task);

// A step of this workload is a generation.
std::unique_ptr<run::Workload> make_evolution(Config const& config,
                                              std::shared_ptr<physics::Task const> task);

}  // namespace yoke::evolve
