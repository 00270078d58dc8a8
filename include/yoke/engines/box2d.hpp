#pragma once

#include "yoke/model/creature.hpp"

namespace yoke::engines {

// Returns a task that plays the creature in Box2D, on host threads. The creature must be one that
// model::read_creature() would accept. Throws SettingError for bad settings.
std::unique_ptr<physics::Task> make_box2d_task(model::Creature creature,
                                               model::WorldSettings const& settings = {});

// Returns the version of Box2D, and whether it is the adapted or a stock build.
std::string box2d_description();

}  // namespace yoke::engines
