#pragma once

#include "yoke/model/creature.hpp"

// The stages of read_creature().
namespace yoke::model {

constexpr double furthest = 1e4;  // m. Beyond it, single precision is coarser than Box2D's skin.

// Reads task.creature, and lets the deck inherit from that file.
void inherit_creature(io::Deck& deck);

void read_bodies_and_joints(io::Deck& deck, Creature& creature);

}  // namespace yoke::model
