#pragma once

#include "settings.hpp"
#include "yoke/evolution/evolution.hpp"
#include "yoke/io/hdf5.hpp"

namespace yoke::evolve {

// The names of one seed's arrays start with `prefix`. A loaded snapshot reads its rows from the
// file.
void save_snapshot(io::Hdf5Writer& file, std::string const& prefix,
                   evolution::Evolution const& evolution);
evolution::Snapshot load_snapshot(io::Hdf5Reader const& file, std::string const& prefix,
                                  evolution::Algorithm algorithm);

void save_labels(io::Hdf5Writer& checkpoint, physics::Labels const& labels);

// The checkpoint must have been verified. Any list may be empty.
physics::Labels load_labels(io::Path const& checkpoint);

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

// Starts a recorded task's search from its least-squares model, if the controller can hold that: a
// gru with a unit for each target.
void start_from_baseline(Setup& setup);

// A resume needs the observations and actions of its checkpoint, in their order.
void require_same_names(physics::Labels const& earlier, evolution::TaskSpec const& task);

}  // namespace yoke::evolve
