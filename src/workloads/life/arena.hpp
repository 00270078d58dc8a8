#pragma once

#include "yoke/workloads/life.hpp"

// A small world with scarce food, in which brains are tested in equal bodies.
namespace yoke::life {

Model arena_for(Model const& model);

// Meals for each creature. With no genomes, the run's first founders play; fewer than the arena's
// creatures play more than once. May throw Interrupted.
double forage(Model const& arena, std::vector<Genome> const& genomes, int steps);

}  // namespace yoke::life
