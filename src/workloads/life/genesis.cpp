#include "core/huge_pages.hpp"
#include "heredity.hpp"

namespace yoke::life {
namespace {

int fixed(double length) { return static_cast<int>(std::round(length * unit)); }

KOKKOS_INLINE_FUNCTION Body first_body(Rules const& rules, int index) {
  RandomSequence random(rules.random(Purpose::placement, 0, index));
  bool const creature = index >= rules.particles;
  int const solid = creature ? rules.creature_radius : rules.obstacle_radius;
  int const largest = index < rules.food ? rules.food_radius : solid;
  float const share = random.uniform(0.5F, 1);
  Body body = {};
  body.radius = radius_within(
      largest, static_cast<float>(largest) * (creature && rules.trial ? 0.75F : share));
  int const margin = rules.periodic ? 0 : body.radius;
  body.x = margin + static_cast<int>(random.below(rules.size - 2 * margin));
  body.y = margin + static_cast<int>(random.below(rules.size - 2 * margin));
  if (creature) return body;
  body.ripe = index < rules.food && unit_interval(random.word()) < rules.ripe ? 1 : 0;
  auto const course = math::direction(random.word());
  float const momentum = mass_of(body.radius) * rules.drift;
  body.momentum_x = static_cast<int>(momentum * course.cos);
  body.momentum_y = static_cast<int>(momentum * course.sin);
  return body;
}

}  // namespace

Rules::Rules(Model const& model)
    : seed(model.seed),
      food(model.food()),
      particles(model.particles),
      founders(model.creatures),
      pool(model.pool),
      size(fixed(model.size)),
      periodic(model.periodic),
      trial(model.trial),
      food_radius(fixed(model.food_radius)),
      obstacle_radius(fixed(model.obstacle_radius)),
      creature_radius(fixed(model.creature_radius)),
      sight(fixed(model.sight)),
      drift(static_cast<float>(model.drift * unit)),
      drag(static_cast<float>(model.drag)),
      speed(static_cast<float>(model.speed * unit)),
      material{static_cast<float>(model.restitution)},
      ripe(static_cast<float>(model.ripe)),
      regrow(model.regrow),
      lifespan(model.lifespan),
      food_energy(model.food_energy),
      birth_energy(model.birth_energy),
      body_cost(model.body_cost),
      motion_cost(model.motion_cost),
      brain_cost(model.brain_cost),
      neurons(model.neurons),
      most_neurons(model.most_neurons),
      fan_in(model.fan_in),
      first_weights(static_cast<float>(model.first_weights)),
      mutation(static_cast<float>(model.mutation)),
      mutation_size(static_cast<float>(model.mutation_size)),
      rewiring(static_cast<float>(model.rewiring)) {}

State::State(Exec const& exec, Model const& model)
    : rules(model),
      step_counts(labelled(exec, "yoke::life::step_counts"), 1),
      counters(exec),
      cells(exec, {rules.size, rules.size, rules.periodic}, capacity()),
      momenta(in_huge_pages<Momentum>(exec, "yoke::life::momenta", capacity())),
      creatures(labelled(exec, "yoke::life::creatures"), rules.pool),
      brains(exec, rules.pool, rules.most_neurons, rules.fan_in),
      acts(labelled(exec, "yoke::life::acts"), rules.pool),
      staged(in_huge_pages<Disc>(exec, "yoke::life::staged", capacity())),
      kicks(in_huge_pages<Momentum>(exec, "yoke::life::kicks", capacity())),
      ranks(labelled(exec, "yoke::life::ranks"), capacity()),
      queue(exec, "yoke::life::queue", 2 * rules.pool),
      matches(labelled(exec, "yoke::life::matches"), rules.pool, 2),
      log(Kokkos::view_alloc(Kokkos::WithoutInitializing, "yoke::life::log"),
          rules.pool * (most_steps_in_batch / gestation)) {
  Kokkos::deep_copy(exec, cells.common_radius(), rules.food_radius);
}

void init_population(Exec const& exec, State const& state, DeviceVector<Body> const& bodies) {
  Rules const rules = state.rules;
  Kokkos::parallel_for(
      "yoke::life::scatter", Range(exec, 0, rules.particles + rules.founders),
      KOKKOS_LAMBDA(Index index) { bodies(index) = first_body(rules, index); });
  Kokkos::parallel_for(
      "yoke::life::init_population", by_argument(Teams(exec, rules.founders, wiring_lanes)),
      KOKKOS_LAMBDA(Team const& team) {
        int const slot = team.league_rank();
        RandomId const id = rules.random(Purpose::founder_link, 0, slot);
        Creature founder = {};
        founder.neurons = rules.neurons;
        founder.links = wire(team, state, slot, rules.neurons, [&](int neuron, int input) {
          RandomSequence random = link_draws(id, neuron, input);
          return fresh_link(random, rules.neurons, rules.first_weights);
        });
        RandomSequence random(rules.random(Purpose::inherited_trait, 0, slot));
        founder.heading = static_cast<int>(random.word());
        founder.radius = bodies(rules.particles + slot).radius;
        founder.energy = rules.birth_energy / 2 + rules.birth_energy / 4;
        if (team.team_rank() == 0) state.creatures(slot) = founder;
      });
}

}  // namespace yoke::life
