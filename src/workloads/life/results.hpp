#pragma once

#include "history.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::life {

constexpr int steps_in_frame = 2;

// Writes one world's arrays and returns its findings, which `config` and `history` must outlive.
run::Findings write_results(Config const& config, History const& history, World& world,
                            io::Hdf5Writer& arrays);

// Combines the islands' summed history, each one's results, and the first one's findings.
run::Findings write_island_results(Config const& config, History const& history, int step,
                                   run::Json const& islands, run::Findings const& first);

// Fills results.h5 from the world's snapshot, whose creatures are `slots`. Adds the lineage, which
// is not in the snapshot, to the digest.
void write_arrays(Model const& model, World& world, std::vector<Creature> const& slots,
                  Lineage const& lineage, io::Hdf5Writer& arrays, Digest& digest);

std::vector<Creature> read_slots(World& world);  // Reads the last snapshot, not the live state.
std::vector<int> living_slots(std::vector<Creature> const& slots);

// Returns the arena: a small world with scarce food, in which brains are tested in equal bodies.
Model arena_for(Model const& model);

// Runs the arena and returns the mean meals per creature. Without genomes it tests the run's first
// founders; too few genomes are reused in turn. May throw Interrupted.
double forage(Model const& arena, std::vector<Genome> const& genomes, int steps);

}  // namespace yoke::life
