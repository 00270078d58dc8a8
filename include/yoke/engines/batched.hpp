#pragma once

#include "yoke/model/creature.hpp"

namespace yoke::engines {

// Returns a task that plays the creature in the batched engine, one episode at a time on a host
// thread. It gives the bits of evolution::make_batched_evaluator(), which is far faster. The
// creature must be one that model::read_creature() would accept. Throws SettingError for bad
// settings.
std::unique_ptr<physics::Task> make_batched_task(model::Creature creature,
                                                 model::WorldSettings const& settings = {});

}  // namespace yoke::engines
