#pragma once

#include "record.hpp"

namespace yoke::tasep {

// Computes means and errors. `start_known` says that the lattices began from `model.start`.
Measurement measure(Model const& model, Record const& record, bool start_known = true);

// Returns the first lattice's density between neighbouring probes, indexed (moment, bin).
std::vector<float> space_time(Record const& record);

}  // namespace yoke::tasep
