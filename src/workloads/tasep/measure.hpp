#pragma once

#include "record.hpp"

namespace yoke::tasep {

// `start_known` says that the lattices began from `model.start`.
Measurement measure(Model const& model, Record const& record, bool start_known = true);

// (moment, bin): the first lattice's density between neighbouring probes.
std::vector<float> space_time(Record const& record);

}  // namespace yoke::tasep
