#pragma once

#include "lineage.hpp"
#include "yoke/core/digest.hpp"

namespace yoke::life {

// Fills results.h5 from the world's snapshot, and adds to the digest what is not in the snapshot.
// `slots` are that snapshot's creatures.
void write_arrays(Model const& model, World& world, std::vector<Creature> const& slots,
                  Lineage const& lineage, io::Hdf5Writer& arrays, Digest& digest);

std::vector<Creature> read_slots(World& world);  // Of its snapshot.
std::vector<int> living_slots(std::vector<Creature> const& slots);

}  // namespace yoke::life
