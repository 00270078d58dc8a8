#pragma once

#include "yoke/model/creature.hpp"

namespace yoke::model {

// Returns an SVG picture of the creature at its start, with its joints and rays, and of a terrain.
std::string drawing(Creature const& creature, RandomId const& id);

// Whether the file is such a picture, and has not been edited.
bool is_drawing(io::Path const& path);

}  // namespace yoke::model
