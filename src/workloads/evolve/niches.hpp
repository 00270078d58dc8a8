#pragma once

#include "config.hpp"
#include "yoke/core/kokkos.hpp"

namespace yoke::evolve {

// Each individual's cell in the archive, or -1 if an episode of its has no steps. The last
// descriptor's index runs fastest.
void find_cells(Exec const& exec, std::vector<NamedDescriptor> const& descriptors,
                DeviceMatrix<double const> const& tallies /* (episode, 2 * input) */,
                DeviceVector<int const> const& steps /* (episode) */,
                DeviceVector<int> const& cells);

}  // namespace yoke::evolve
