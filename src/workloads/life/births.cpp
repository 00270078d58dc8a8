#include <algorithm>

#include "heredity.hpp"

namespace yoke::life {
namespace {

// Gives the k-th parent the k-th free slot. The order starts at a random parent, so that a full
// pool favours no slot.
void match(Exec const& exec, State const& state) {
  Kokkos::parallel_for(
      "yoke::life::match", by_argument(Range(exec, 0, state.rules.pool)),
      KOKKOS_LAMBDA(Index slot) {
        auto const& before = state.queue.starts();
        int const pool = state.rules.pool;
        int const parents = before(pool);
        int const vacancies = before(2 * pool) - parents;
        int const births = parents < vacancies ? parents : vacancies;
        StepCounts& step_counts = state.step_counts(0);
        if (slot == 0) {
          step_counts.births = births;
          step_counts.entries = step_counts.bodies + births;
          state.counters.add(0, Count::births, births);
          state.counters.add(0, Count::delayed, parents - births);
        }
        if (before(slot + 1) > before(slot)) {
          RandomSequence random(state.rules.random(Purpose::birth_order, step_counts.step, 0));
          int const turn = (before(slot) + static_cast<int>(random.below(parents))) % parents;
          if (turn < births) state.matches(turn, 0) = slot;
        }
        int const vacancy = before(pool + slot) - parents;
        if (vacancy < births && before(pool + slot + 1) > before(pool + slot))
          state.matches(vacancy, 1) = slot;
      });
}

KOKKOS_INLINE_FUNCTION int beside(int coordinate, float offset, int radius, Rules const& rules) {
  int const moved = coordinate + static_cast<int>(offset);
  if (rules.periodic) return (moved + rules.size) % rules.size;
  return moved < radius ? radius : moved > rules.size - radius ? rules.size - radius : moved;
}

// The child starts at rest beside its parent, facing away, with half of the parent's energy.
KOKKOS_INLINE_FUNCTION void place_child(State const& state, int birth, Creature child) {
  Rules const& rules = state.rules;
  StepCounts const& step_counts = state.step_counts(0);
  int const parent_slot = state.matches(birth, 0);
  int const slot = state.matches(birth, 1);
  Creature& parent = state.creatures(parent_slot);
  child.energy = parent.energy / 2;
  parent.energy -= child.energy;
  parent.bred = child.born;
  state.creatures(slot) = child;
  state.brains.sizes(slot) = child.neurons;
  state.log(step_counts.logged + birth) = {child.born, slot, parent_slot, child.neurons};

  Disc const from = state.cells[state.acts(parent_slot).place];
  auto const away = math::direction(child.heading);
  auto const distance = static_cast<float>(from.radius + child.radius);
  state.stage<!schedule::has_core_kernels>(
      step_counts.bodies + birth,
      {beside(from.x, distance * away.cos, child.radius, rules),
       beside(from.y, distance * away.sin, child.radius, rules), child.radius,
       rules.particles + slot},
      {});
}

void create_children(Exec const& exec, State const& state) {
  int const teams = schedule::workers(std::clamp(state.rules.pool / 64, 1, 1024));
  Kokkos::parallel_for(
      "yoke::life::create_children", by_argument(Teams(exec, teams, wiring_lanes)),
      KOKKOS_LAMBDA(Team const& team) {
        Rules const& rules = state.rules;
        int const step = state.step_counts(0).step + 1;
        for (int birth = team.league_rank(); birth < state.step_counts(0).births; birth += teams) {
          int const parent = state.matches(birth, 0);
          int const slot = state.matches(birth, 1);
          int const inherited = state.creatures(parent).neurons;
          Creature child = child_of(state.creatures(parent), slot, step, rules);
          RandomId const id = rules.random(Purpose::inherited_link, step, slot);
          child.links = wire(team, state, slot, child.neurons, [&](int neuron, int input) {
            RandomSequence random = link_draws(id, neuron, input);
            if (neuron >= inherited) return fresh_link(random, child.neurons);
            return inherited_link(random, state.brains.link(parent, neuron, input), child.neurons,
                                  rules);
          });
          if (team.team_rank() == 0) place_child(state, birth, child);
        }
      });
}

}  // namespace

void breed(Exec const& exec, State const& state) {
  state.queue.close(exec);
  match(exec, state);
  create_children(exec, state);
}

}  // namespace yoke::life
