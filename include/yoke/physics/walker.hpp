#pragma once

#include "yoke/physics/creature.hpp"

namespace yoke::physics {

using WalkerSettings = WorldSettings;

// inputs/creatures/walker.toml: a hull on two legs, with 24 observations and 4 actions.
std::unique_ptr<Task> make_walker(WalkerSettings const& settings);

}  // namespace yoke::physics
