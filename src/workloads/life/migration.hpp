#pragma once

#include "yoke/workloads/life.hpp"

namespace yoke::life {

// Copies of the brains of up to `most` living creatures: those that have eaten most.
std::vector<Genome> emigrants(World& world, int most);

// The living creatures with the least energy take the brains, as far as there are any.
void take_in(World& world, std::vector<Genome> const& genomes);

}  // namespace yoke::life
