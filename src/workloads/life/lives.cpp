#include "state.hpp"

namespace yoke::life {
namespace {

using neural::Brains;

constexpr int turn_neuron = 0;
constexpr int thrust_neuron = 1;
constexpr std::uint32_t sharpest_turn = 1U << 28U;  // 1/16 of a circle in one step.
constexpr Index most_energy = 2'000'000'000;

// Returns the thrust, from 0 to 2 * Brains::one.
KOKKOS_INLINE_FUNCTION int steer(State const& state, int slot, Creature& creature) {
  std::uint32_t const heading =
      creature.heading + state.brains.values(slot, turn_neuron) * (sharpest_turn / Brains::one);
  creature.heading = static_cast<int>(heading);
  int const thrust = state.brains.values(slot, thrust_neuron) + Brains::one;
  float const speed = state.rules.speed * static_cast<float>(thrust) * (0.5F / Brains::one);
  auto const ahead = math::direction(heading);
  state.acts(slot).velocity_x = speed * ahead.cos;
  state.acts(slot).velocity_y = speed * ahead.sin;
  return thrust;
}

KOKKOS_INLINE_FUNCTION Index cost_of_step(Rules const& rules, Creature const& creature,
                                          int thrust) {
  float const body =
      static_cast<float>(creature.radius) / static_cast<float>(rules.creature_radius);
  float const effort = static_cast<float>(thrust) * (0.5F / Brains::one);
  float const brain =
      static_cast<float>(creature.links) / static_cast<float>(rules.neurons * rules.fan_in);
  return static_cast<Index>(rintf(static_cast<float>(rules.body_cost) * body +
                                  static_cast<float>(rules.motion_cost) * effort * effort +
                                  static_cast<float>(rules.brain_cost) * brain));
}

KOKKOS_INLINE_FUNCTION void update_energy(State const& state, int slot, Creature& creature,
                                          int meals, int thrust) {
  Rules const& rules = state.rules;
  Index const had = creature.energy + Index{meals} * rules.food_energy;
  Index left = had - cost_of_step(rules, creature, thrust);
  left = left < 0 ? 0 : left > most_energy ? most_energy : left;
  creature.energy = static_cast<int>(left);
  state.counters.add(slot, Count::spent, had - left);

  int const now = state.step_counts(0).step + 1;
  if (creature.energy == 0 || now - creature.born >= rules.lifespan) {
    state.counters.add(slot, Count::deaths, 1);
    state.counters.add(slot, Count::buried, creature.energy);
    creature.died = now;
    state.brains.sizes(slot) = 0;
  } else if (creature.energy >= rules.birth_energy && now - creature.bred >= gestation) {
    state.queue.counts()(slot) = 1;
  }
}

}  // namespace

void live(Exec const& exec, State const& state) {
  Kokkos::parallel_for(
      "yoke::life::live", by_argument(Range(exec, 0, state.rules.pool)), KOKKOS_LAMBDA(Index slot) {
        if (slot == 0) state.start(living)();
        // A slot is free from the step after a death, when its disc has left the cells.
        if (state.brains.sizes(slot) == 0) {
          state.queue.counts()(state.rules.pool + slot) = 1;
          return;
        }
        Creature creature = state.creatures(slot);
        int const meals = state.acts(slot).meals;
        state.acts(slot).meals = 0;
        creature.meals += meals;
        if (meals > 0) state.counters.add(slot, Count::meals, meals);
        state.counters.add(slot, Count::lived, 1);
        int const thrust = steer(state, slot, creature);
        if (!state.rules.trial) update_energy(state, slot, creature, meals, thrust);
        state.creatures(slot) = creature;
      });
}

}  // namespace yoke::life
