#include <algorithm>

#include "results.hpp"
#include "yoke/core/stop.hpp"

namespace yoke::life {

Model arena_for(Model const& model) {
  Model arena = model;
  arena.trial = true;
  arena.pool = arena.creatures = std::clamp(model.creatures, 1, 64);
  arena.particles = 300 * arena.creatures;
  arena.size = 0;
  arena.ripe = 1.0 / 16;
  arena.regrow = 8000;
  arena = arena.resolved();
  arena.size = std::min<double>(arena.size, Model::max_size);
  return arena;
}

double forage(Model const& arena, std::vector<Genome> const& genomes, int steps) {
  auto const world = make_world(arena);
  for (int slot = 0; slot < arena.creatures && !genomes.empty(); ++slot)
    world->set_genome(slot, genomes[slot % genomes.size()]);
  while (world->step() < steps) {
    throw_if_stopped();
    world->advance(std::min(steps - world->step(), 100));
  }
  return static_cast<double>(world->census()[Count::meals]) / arena.creatures;
}

}  // namespace yoke::life
