#pragma once

#include "record.hpp"

namespace yoke::tasep {

Measurement measure(Model const& model, Record const& record);

// (moment, bin): the first lattice's density between neighbouring probes.
std::vector<float> space_time(Record const& record);

}  // namespace yoke::tasep
