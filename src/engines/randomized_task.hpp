#pragma once

#include "model/randomization.hpp"

namespace yoke::engines {

// Adds noise to any task's observations, and delays its actions. With neither, it returns the task.
std::shared_ptr<physics::Task const> randomized(std::shared_ptr<physics::Task const> task,
                                                model::Randomization const& ranges);

}  // namespace yoke::engines
