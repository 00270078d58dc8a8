#pragma once

#include "yoke/core/kokkos.hpp"
#include "yoke/workloads/tasep.hpp"

namespace yoke::tasep {

// Like simulate(), but starts from `occupied` (non-zero for a particle) instead of `model.start`,
// and writes the final state back to it. To continue from there, use another seed. Throws
// std::invalid_argument for a bad model, a view of the wrong shape, or overlapping particles.
Measurement advance(Exec const& exec,
                    DeviceMatrix<std::uint8_t> const& occupied /* (lattice, site) */,
                    Model const& model, Tiling const& tiling = {});

}  // namespace yoke::tasep
