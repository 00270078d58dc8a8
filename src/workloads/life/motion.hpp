#pragma once

#include "state.hpp"

// How one body moves in a step.
namespace yoke::life {

constexpr float top_speed = unit;  // No disc moves further along an axis in one step.

struct Velocity {
  float x, y;
};

KOKKOS_INLINE_FUNCTION float velocity_along(int momentum, float inverse_mass) {
  return math::clamp(static_cast<float>(momentum) * inverse_mass, -top_speed, top_speed);
}

KOKKOS_INLINE_FUNCTION Velocity velocity_of(Momentum momentum, float mass) {
  float const inverse = 1 / mass;
  return {velocity_along(momentum.x, inverse), velocity_along(momentum.y, inverse)};
}

KOKKOS_INLINE_FUNCTION int rounded(float real) { return static_cast<int>(rintf(real)); }

// Impulses are always even, so the lowest bit of a kick's x can flag that the food was eaten.
constexpr int bite = 1;

// Drag removes a fixed share of the momentum of a particle that is faster than `drift`.
KOKKOS_INLINE_FUNCTION Momentum dragged(Momentum momentum, float mass, Rules const& rules) {
  auto const x = static_cast<float>(momentum.x);
  auto const y = static_cast<float>(momentum.y);
  float const free = mass * rules.drift;
  float const share = x * x + y * y > free * free ? rules.drag : 0;
  return {momentum.x - rounded(share * x), momentum.y - rounded(share * y)};
}

KOKKOS_INLINE_FUNCTION Momentum driven(Momentum momentum, float mass, Action const& act) {
  constexpr float grip = 0.25F;  // The share of the gap to the target velocity closed in a step.
  return {momentum.x + rounded(grip * (mass * act.velocity_x - static_cast<float>(momentum.x))),
          momentum.y + rounded(grip * (mass * act.velocity_y - static_cast<float>(momentum.y)))};
}

// It has no branch, so that a core can move several discs at once.
KOKKOS_INLINE_FUNCTION void travel(int& coordinate, int& momentum, float velocity, int radius,
                                   int size, bool periodic) {
  int const free = coordinate + rounded(velocity);
  int const speed = momentum < 0 ? -momentum : momentum;
  int const raised = free < radius ? radius : free;
  int const wrapped = free + (free < 0 ? size : 0) - (free >= size ? size : 0);
  int const reflected = free < radius ? speed : free > size - radius ? -speed : momentum;
  coordinate = periodic ? wrapped : raised > size - radius ? size - radius : raised;
  momentum = periodic ? momentum : reflected;
}

// A body after its step.
struct Moved {
  // Takes the step's impulses, and any bite.
  KOKKOS_INLINE_FUNCTION Moved(Disc const& before, Momentum own, Momentum kick)
      : disc{before.x, before.y, before.radius,
             (kick.x & bite) != 0 ? body_of(before) : before.index},
        momentum{own.x + (kick.x & ~bite), own.y + kick.y} {}

  KOKKOS_INLINE_FUNCTION void coast(int size, bool periodic) {
    Velocity const velocity = velocity_of(momentum, mass_of(disc.radius));
    travel(disc.x, momentum.x, velocity.x, disc.radius, size, periodic);
    travel(disc.y, momentum.y, velocity.y, disc.radius, size, periodic);
  }

  Disc disc;
  Momentum momentum;
  bool is_gone = false;
};

KOKKOS_INLINE_FUNCTION bool ripens(StepCounts const& step_counts, int index) {
  return static_cast<unsigned>(index) - step_counts.first_ripened <
         static_cast<unsigned>(step_counts.ripened);
}

// After an extinction nothing moves.
KOKKOS_INLINE_FUNCTION Moved moved(State const& state, int place) {
  Rules const& rules = state.rules;
  if (state.extinct()) return {state.cells[place], state.momenta(place), {}};
  Moved body(state.cells[place], state.momenta(place), state.kicks(place));
  float const mass = mass_of(body.disc.radius);
  if (int const slot = body_of(body.disc) - rules.particles; slot < 0) {
    body.momentum = dragged(body.momentum, mass, rules);
  } else {
    body.is_gone = state.brains.sizes(slot) == 0;
    body.momentum = driven(body.momentum, mass, state.acts(slot));
  }
  if (ripens(state.step_counts(0), body.disc.index)) {
    body.disc.index |= ripe_bit;
    state.counters.add(place, Count::regrown, 1);
  }
  body.coast(rules.size, rules.periodic);
  return body;
}

// Selects the range of food that ripens next. Each food's turn comes once in `regrow` steps.
KOKKOS_INLINE_FUNCTION void select_ripening(StepCounts& step_counts, Rules const& rules) {
  Index const turn = step_counts.step % rules.regrow;
  step_counts.first_ripened = static_cast<int>(turn * rules.food / rules.regrow);
  step_counts.ripened =
      static_cast<int>((turn + 1) * rules.food / rules.regrow) - step_counts.first_ripened;
}

// Call it once the cells' starts are known.
KOKKOS_INLINE_FUNCTION void close_step(State const& state, bool ends_step) {
  StepCounts& step_counts = state.step_counts(0);
  if (ends_step && !state.extinct()) ++step_counts.step;
  step_counts.logged += step_counts.births;
  step_counts.bodies = state.cells.size();
  select_ripening(step_counts, state.rules);
}

}  // namespace yoke::life
