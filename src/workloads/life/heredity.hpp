#pragma once

#include "state.hpp"

// Draws the initial creatures' brains, and mutates children.
namespace yoke::life {

using neural::Brains;
using neural::Link;

// Clamps a radius to [largest / 2, largest].
KOKKOS_INLINE_FUNCTION int radius_within(int largest, float radius) {
  auto const most = static_cast<float>(largest);
  return static_cast<int>(math::clamp(radius, most / 2, most));
}

KOKKOS_INLINE_FUNCTION std::int16_t stored_weight(float weight) {
  float const units = rintf(math::clamp(weight * (1 << Link::weight_bits), -32767, 32767));
  return static_cast<std::int16_t>(units);
}

// Draws from a uniform distribution with mean 0 and variance 1.
KOKKOS_INLINE_FUNCTION float noise(RandomSequence& random) {
  return random.uniform(-1.7320508F, 1.7320508F);
}

// Draws a link. A quarter are empty, and half of the rest read a sense, whatever the brain's size.
KOKKOS_INLINE_FUNCTION Link fresh_link(RandomSequence& random, int neurons, float spread = 1) {
  constexpr int senses = 29;
  std::uint32_t const choice = random.word();
  if ((choice & 3U) == 0) return {};
  bool const inner = (choice & 4U) != 0;
  std::uint32_t const source =
      (inner ? Brains::inputs : 0) + random.below(inner ? neurons : senses);
  return {static_cast<std::uint16_t>(source), stored_weight(spread * noise(random))};
}

KOKKOS_INLINE_FUNCTION Link inherited_link(RandomSequence& random, Link link, int neurons,
                                           Rules const& rules) {
  if (link.source >= Brains::inputs + neurons) link = {};
  if (unit_interval(random.word()) >= rules.mutation) return link;
  if (unit_interval(random.word()) < rules.rewiring) return fresh_link(random, neurons);
  if (link.weight == 0) return link;
  float const weight = static_cast<float>(link.weight) / (1 << Link::weight_bits);
  return {link.source, stored_weight(weight + rules.mutation_size * noise(random))};
}

// Returns a mutated child. The caller sets its energy and its link count.
KOKKOS_INLINE_FUNCTION Creature child_of(Creature const& parent, int slot, int step,
                                         Rules const& rules) {
  RandomSequence random(rules.random(Purpose::inherited_trait, step, slot));
  Creature child = {};
  child.heading = static_cast<int>(random.word());
  child.generation = parent.generation + 1;
  child.born = child.bred = step;
  child.neurons = parent.neurons;
  child.radius = parent.radius;
  float const chance = 10 * rules.mutation;  // A trait mutates ten times as often as a link.
  if (unit_interval(random.word()) < chance) {
    int const change = 1 + parent.neurons / 64;
    int const wanted = parent.neurons + ((random.word() & 1U) != 0 ? change : -change);
    if (wanted >= Model::least_neurons && wanted <= rules.most_neurons) child.neurons = wanted;
  }
  if (unit_interval(random.word()) < chance) {
    child.radius = radius_within(rules.creature_radius,
                                 static_cast<float>(parent.radius) * random.uniform(0.9F, 1.1F));
  }
  return child;
}

// Returns one link's random sequence. Each link has 256 blocks of the generator to itself.
KOKKOS_INLINE_FUNCTION RandomSequence link_draws(RandomId const& id, int neuron, int input) {
  return RandomSequence(id, (neuron * Brains::max_fan_in + input) << 8U);
}

// Sets the slot's links to link_of(neuron, input) and its neuron values to 0. Returns the number of
// links with a nonzero weight.
template <class LinkOf>
KOKKOS_INLINE_FUNCTION int wire(Team const& team, State const& state, int slot, int neurons,
                                LinkOf const& link_of) {
  int const fan_in = state.rules.fan_in;
  int links = 0;
  Kokkos::parallel_reduce(
      Kokkos::TeamThreadRange(team, neurons * fan_in),
      [&](int i, int& sum) {
        int const neuron = i / fan_in;
        Link const link = link_of(neuron, i % fan_in);
        state.brains.link(slot, neuron, i % fan_in) = link;
        if (i % fan_in == 0) state.brains.values(slot, neuron) = 0;
        sum += link.weight != 0 ? 1 : 0;
      },
      links);
  return links;
}

constexpr int wiring_lanes = team_threads(256);

}  // namespace yoke::life
