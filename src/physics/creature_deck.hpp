#pragma once

#include "yoke/physics/creature.hpp"

// The stages of read_creature().
namespace yoke::physics {

constexpr double furthest = 1e4;  // m. Beyond it, single precision is coarser than Box2D's skin.

// Reads task.creature, and lets the deck inherit from that file.
void inherit_creature(io::Deck& deck);

void read_bodies_and_joints(io::Deck& deck, Creature& creature);

template <class Part>
std::vector<std::string> names_of(std::vector<Part> const& parts) {
  std::vector<std::string> names(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) names[i] = parts[i].name;
  return names;
}

}  // namespace yoke::physics
