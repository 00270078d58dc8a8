#pragma once

#include "eyes.hpp"
#include "motion.hpp"

// What happens when two discs overlap.
namespace yoke::life {

KOKKOS_INLINE_FUNCTION void bounce(State const& state, int place, Disc const& disc, int other_place,
                                   Disc const& other, Offset offset) {
  if (offset.x == 0 && offset.y == 0) offset.x = body_of(disc) < body_of(other) ? 1 : -1;
  float const mass = mass_of(disc.radius);
  float const other_mass = mass_of(other.radius);
  Velocity const first = velocity_of(state.momenta(place), mass);
  Velocity const second = velocity_of(state.momenta(other_place), other_mass);
  auto const half =
      collision::impulse({static_cast<float>(offset.x), static_cast<float>(offset.y),
                          second.x - first.x, second.y - first.y,
                          static_cast<float>(disc.radius + other.radius), mass / 2, other_mass / 2},
                         state.rules.material);
  if (half.x == 0 && half.y == 0) return;
  Kokkos::atomic_add(&state.kicks(place).x, -2 * half.x);
  Kokkos::atomic_add(&state.kicks(place).y, -2 * half.y);
  Kokkos::atomic_add(&state.kicks(other_place).x, 2 * half.x);
  Kokkos::atomic_add(&state.kicks(other_place).y, 2 * half.y);
}

// The nearest of the creatures that touch the food eats it. The lowest slot wins a tie.
KOKKOS_INLINE_FUNCTION void try_to_eat(State const& state, int eater, int food_place,
                                       Disc const& food, Index squared_distance) {
  bool contested = false;
  bool lost = false;
  state.cells.near(food.x, food.y, food.radius + state.rules.creature_radius,
                   [&](int, Disc const& rival, Offset offset) {
                     if (rival.index < state.rules.particles || rival.index == eater ||
                         !offset.shorter_than(food.radius + rival.radius)) {
                       return;
                     }
                     contested = true;
                     lost |= offset.squared() < squared_distance ||
                             (offset.squared() == squared_distance && rival.index < eater);
                   });
  if (lost) return;
  Kokkos::atomic_add(&state.kicks(food_place).x, bite);
  int const slot = eater - state.rules.particles;
  Kokkos::atomic_add(&state.acts(slot).meals, 1);
  Kokkos::atomic_fetch_max(&state.brains.fed(slot, taste_input), +Brains::one);
  if (contested) state.counters.add(eater, Count::contested, 1);
}

KOKKOS_INLINE_FUNCTION void meet(State const& state, int place, int other_place, Offset offset) {
  Disc const disc = state.cells[place];
  Disc const other = state.cells[other_place];
  state.counters.add(place, Count::contacts, 1);
  bounce(state, place, disc, other_place, other, offset);
  Disc const& food = is_ripe(disc) ? disc : other;
  int const eater = is_ripe(disc) ? other.index : disc.index;
  if (is_ripe(food) && eater >= state.rules.particles)
    try_to_eat(state, eater, is_ripe(disc) ? place : other_place, food, offset.squared());
}

}  // namespace yoke::life
