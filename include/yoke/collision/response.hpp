#pragma once

#include <cmath>

#include "yoke/core/portable.hpp"

namespace yoke::collision {

struct Material {
  float restitution = 1;  // The ratio of the parting speed to the closing speed.
  float firmness = 0.1F;  // The least parting speed per unit of overlap depth.
};

// Two overlapping discs. Position and velocity are the second's relative to the first's.
struct Contact {
  float x, y;                    // If the centres coincide, give any short offset.
  float velocity_x, velocity_y;  // In units of length per step.
  float radii;                   // The sum of the two radii.
  float first_mass, second_mass;
};

struct Impulse {
  int x, y;
};

// Returns the momentum that the second disc gains and the first loses. Integers conserve momentum
// exactly, in any order of addition. Swapping the discs changes only the sign.
YOKE_INLINE Impulse impulse(Contact const& contact, Material const& material) {
  float const distance = sqrtf(contact.x * contact.x + contact.y * contact.y);
  float const inverse = 1 / distance;
  float const parting = (contact.velocity_x * contact.x + contact.velocity_y * contact.y) * inverse;
  float const rebound = -material.restitution * parting;
  float const pushed = material.firmness * (contact.radii - distance);
  float const change = (rebound > pushed ? rebound : pushed) - parting;
  float const mass =
      contact.first_mass * contact.second_mass / (contact.first_mass + contact.second_mass);
  float const size = change > 0 ? mass * change * inverse : 0;
  return {static_cast<int>(rintf(size * contact.x)), static_cast<int>(rintf(size * contact.y))};
}

}  // namespace yoke::collision
