#pragma once

#include "yoke/neural/sparse.hpp"

namespace yoke::neural {

using NetworkMaker = std::unique_ptr<SparseNetwork> (*)(Wiring const&, SparseSettings const&);

// A network that is numbered breadth first inside, and as given outside. Null unless that brings
// many sources near to their neurons, as it does for a shuffled mesh and not for a random graph.
std::unique_ptr<SparseNetwork> renumber_if_nearer(Wiring const& wiring,
                                                  SparseSettings const& settings,
                                                  NetworkMaker make);

}  // namespace yoke::neural
