#include "state.hpp"
#include "yoke/collision/detail/overlaps.hpp"

namespace yoke::life {
namespace {

constexpr float top_speed = unit;  // No disc moves further along an axis in one step.

struct Velocity {
  float x, y;
};

KOKKOS_INLINE_FUNCTION Velocity velocity_of(Momentum momentum, float mass) {
  float const inverse = 1 / mass;
  return {math::clamp(static_cast<float>(momentum.x) * inverse, -top_speed, top_speed),
          math::clamp(static_cast<float>(momentum.y) * inverse, -top_speed, top_speed)};
}

KOKKOS_INLINE_FUNCTION int rounded(float real) { return static_cast<int>(rintf(real)); }

// Impulses are always even, so the lowest bit of a kick's x can flag that the food was eaten.
constexpr int bite = 1;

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
  Kokkos::atomic_add(&state.acts(eater - state.rules.particles).meals, 1);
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

KOKKOS_INLINE_FUNCTION void travel(int& coordinate, int& momentum, float velocity, int radius,
                                   Rules const& rules) {
  coordinate += rounded(velocity);
  if (rules.periodic) {
    if (coordinate < 0) coordinate += rules.size;
    if (coordinate >= rules.size) coordinate -= rules.size;
  } else if (coordinate < radius) {
    coordinate = radius;
    if (momentum < 0) momentum = -momentum;
  } else if (coordinate > rules.size - radius) {
    coordinate = rules.size - radius;
    if (momentum > 0) momentum = -momentum;
  }
}

// Selects the range of food that ripens next. Each food's turn comes once in `regrow` steps.
KOKKOS_INLINE_FUNCTION void select_ripening(StepCounts& step_counts, Rules const& rules) {
  Index const turn = step_counts.step % rules.regrow;
  step_counts.first_ripened = static_cast<int>(turn * rules.food / rules.regrow);
  step_counts.ripened =
      static_cast<int>((turn + 1) * rules.food / rules.regrow) - step_counts.first_ripened;
}

}  // namespace

void collide(Exec const& exec, State const& state) {
  collision::for_each_overlap(
      exec, state.cells, KOKKOS_LAMBDA(int place, int other_place, Offset offset) {
        if (!state.extinct()) meet(state, place, other_place, offset);
      });
}

// On a CPU an atomic waits for all earlier memory operations, so there the discs are counted into
// their cells in a separate loop.
void move(Exec const& exec, State const& state) {
  Kokkos::parallel_for(
      "yoke::life::move", by_argument(Range(exec, 0, state.capacity())),
      KOKKOS_LAMBDA(Index place) {
        if (place == 0) state.start(colliding)();
        Rules const& rules = state.rules;
        StepCounts const& step_counts = state.step_counts(0);
        if (place >= step_counts.bodies) return;
        Disc disc = state.cells[place];
        Momentum momentum = state.momenta(place);
        Momentum const kick = state.kicks(place);
        if (state.extinct())
          return state.stage<schedule::enters_while_moving>(place, disc, momentum);

        momentum = {momentum.x + (kick.x & ~bite), momentum.y + kick.y};
        if ((kick.x & bite) != 0) disc.index = body_of(disc);
        float const mass = mass_of(disc.radius);
        if (int const slot = body_of(disc) - rules.particles; slot < 0) {
          momentum = dragged(momentum, mass, rules);
        } else if (state.brains.sizes(slot) > 0) {
          momentum = driven(momentum, mass, state.acts(slot));
        } else {
          state.ranks(place) = -1;
          return;
        }
        if (static_cast<unsigned>(disc.index) - step_counts.first_ripened <
            static_cast<unsigned>(step_counts.ripened)) {
          disc.index |= ripe_bit;
          state.counters.add(place, Count::regrown, 1);
        }
        Velocity const velocity = velocity_of(momentum, mass);
        travel(disc.x, momentum.x, velocity.x, disc.radius, rules);
        travel(disc.y, momentum.y, velocity.y, disc.radius, rules);
        state.stage<schedule::enters_while_moving>(place, disc, momentum);
      });
  if (schedule::enters_while_moving) return;
  Kokkos::parallel_for(
      "yoke::life::enter", Range(exec, 0, state.step_counts(0).bodies), KOKKOS_LAMBDA(Index place) {
        if (state.ranks(place) == 0)
          state.ranks(place) = state.cells.enter(state.staged(place).x, state.staged(place).y);
      });
}

void scatter_into_cells(Exec const& exec, State const& state, bool ends_step) {
  state.cells.close(exec);
  Kokkos::parallel_for(
      "yoke::life::scatter_into_cells", by_argument(Range(exec, 0, state.capacity())),
      KOKKOS_LAMBDA(Index entry) {
        StepCounts& step_counts = state.step_counts(0);
        if (entry == 0) {
          if (ends_step && !state.extinct()) ++step_counts.step;
          step_counts.logged += step_counts.births;
          step_counts.bodies = state.cells.size();
          select_ripening(step_counts, state.rules);
        }
        if (entry >= step_counts.entries) return;
        Disc const disc = state.staged(entry);
        Momentum const momentum = state.kicks(entry);
        int const rank = state.ranks(entry);
        if (rank >= 0) {
          int const place = state.cells.place(disc.x, disc.y, rank);
          state.cells[place] = disc;
          state.momenta(place) = momentum;
          if (disc.index >= state.rules.particles)
            state.acts(disc.index - state.rules.particles).place = place;
        }
        // This comes last: on a GPU, a store stalls while a load from its address is in flight.
        state.kicks(entry) = {};
      });
}

}  // namespace yoke::life
