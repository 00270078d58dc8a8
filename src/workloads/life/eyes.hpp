#pragma once

#include "state.hpp"

// What one creature senses.
namespace yoke::life {

using neural::Brains;

constexpr int sectors = 8;  // Anticlockwise, from straight ahead.
constexpr int food_inputs = 0;
constexpr int creature_inputs = sectors;
constexpr int obstacle_inputs = 2 * sectors;
constexpr int own_inputs = 3 * sectors;
constexpr int taste_input = own_inputs + 4;  // A meal sets it, so sensing need not wait for those.

// Seeds (unripe food) are invisible.
KOKKOS_INLINE_FUNCTION bool is_visible(int index, Rules const& rules) {
  return static_cast<unsigned>(index) >= static_cast<unsigned>(rules.food);
}

KOKKOS_INLINE_FUNCTION int channel_of(int index, Rules const& rules) {
  return index < 0 ? food_inputs : index < rules.particles ? obstacle_inputs : creature_inputs;
}

class Eyes {
 public:
  KOKKOS_INLINE_FUNCTION Eyes(State const& state, int slot)
      : inputs_(&state.brains.fed(slot, 0)),
        ahead_(math::direction(state.creatures(slot).heading)),
        per_sight_(1 / static_cast<float>(state.rules.sight)) {}

  struct Sight {
    int input, closeness;
  };

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Sight sight_of(int channel, Offset offset) const {
    float const x = static_cast<float>(offset.x) * per_sight_;
    float const y = static_cast<float>(offset.y) * per_sight_;
    float const front = forward(x, y);
    float const left = ahead_.cos * y - ahead_.sin * x;
    int const slanted = (fabsf(left) > fabsf(front)) == (front >= 0) ? 1 : 0;
    int const from_ahead = (front >= 0 ? 0 : 2) + slanted;
    return {channel + (left >= 0 ? from_ahead : sectors - 1 - from_ahead),
            static_cast<int>((1 - sqrtf(x * x + y * y)) * Brains::one)};
  }

  // A sector's input is the closeness of the nearest thing in it.
  KOKKOS_INLINE_FUNCTION void see(Sight sight) const {
    int* const input = inputs_ + sight.input;
    int const closeness = sight.closeness;
    if (schedule::sensing_lanes == 1) {
      *input = closeness > *input ? closeness : *input;
    } else {
      Kokkos::atomic_fetch_max(input, closeness);
    }
  }

  KOKKOS_INLINE_FUNCTION void feel(int input, float real) const {
    inputs_[own_inputs + input] = static_cast<int>(math::clamp(real, -1, 1) * Brains::one);
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION float forward(float x, float y) const {
    return ahead_.cos * x + ahead_.sin * y;
  }

 private:
  int* inputs_;
  math::Direction ahead_;
  float per_sight_;
};

KOKKOS_INLINE_FUNCTION void sense_self(State const& state, int slot, Eyes const& eyes) {
  Rules const& rules = state.rules;
  Creature const& creature = state.creatures(slot);
  Momentum const momentum = state.momenta(state.acts(slot).place);
  float const full = mass_of(creature.radius) * rules.speed;
  auto const x = static_cast<float>(momentum.x);
  auto const y = static_cast<float>(momentum.y);
  eyes.feel(0, 1);
  eyes.feel(1, static_cast<float>(creature.energy) / static_cast<float>(rules.birth_energy));
  eyes.feel(2, eyes.forward(x, y) / full);
  eyes.feel(3, eyes.forward(y, -x) / full);
}

KOKKOS_INLINE_FUNCTION void see_walls(Rules const& rules, Disc const& own, Eyes const& eyes) {
  Offset const walls[] = {
      {-own.x, 0}, {0, -own.y}, {rules.size - own.x, 0}, {0, rules.size - own.y}};
  for (Offset const wall : walls) {
    if (wall.shorter_than(rules.sight)) eyes.see(eyes.sight_of(obstacle_inputs, wall));
  }
}

}  // namespace yoke::life
