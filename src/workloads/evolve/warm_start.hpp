#pragma once

#include "settings.hpp"

namespace yoke::evolve {

// The controllers of a policy or a checkpoint.
struct EarlierRun {
  physics::Labels labels;
  neural::Shape shape;                      // Its outputs are 0 if a checkpoint has no names.
  std::vector<std::vector<float>> genomes;  // Best first, with their body genes.
  evolution::ObservationStats stats;
};

// Reads what evolve.start names.
EarlierRun read_earlier_run(io::Path const& start);

// Makes it the config's initial population, in the task's order of names and in its units.
void warm_start(EarlierRun earlier, Setup& setup);

// A resume needs the observations and actions of its checkpoint, in their order.
void require_same_names(physics::Labels const& earlier, evolution::TaskSpec const& task);

}  // namespace yoke::evolve
