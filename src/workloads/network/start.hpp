#pragma once

#include "config.hpp"
#include "yoke/run/ranks.hpp"

namespace yoke::network {

// The network with the values of these members of the batch, which the settings count.
std::unique_ptr<neural::SparseNetwork> start_network(Config const& config,
                                                     neural::SparseSettings const& settings,
                                                     run::Share members);

}  // namespace yoke::network
