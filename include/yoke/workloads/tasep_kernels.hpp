#pragma once

#include "yoke/core/kokkos.hpp"
#include "yoke/workloads/tasep.hpp"

namespace yoke::tasep {

// As simulate(), but from the caller's particles in place of `model.start`, and it leaves them as
// they are at the end. A site that is not 0 holds one. To go on from there, take another seed.
// Throws std::invalid_argument if the view does not fit the model, or particles are too close.
Measurement advance(Exec const& exec,
                    DeviceMatrix<std::uint8_t> const& occupied /* (lattice, site) */,
                    Model const& model, Tiling const& tiling = {});

}  // namespace yoke::tasep
