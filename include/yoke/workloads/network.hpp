#pragma once

#include "yoke/run/workload.hpp"

// The network workload. yoke/neural/sparse.hpp offers its networks without a deck.
namespace yoke::network {

run::Plan plan(io::Deck& deck, std::uint64_t seed);

}  // namespace yoke::network
