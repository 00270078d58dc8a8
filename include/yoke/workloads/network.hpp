#pragma once

#include "yoke/run/workload.hpp"

// The network workload. yoke/neural/sparse.hpp offers its networks without a deck.
namespace yoke::network {

// Reads the deck's `network` keys and files, and plans the run. Throws InputError if one is bad.
run::Plan plan(io::Deck& deck, std::uint64_t seed);

}  // namespace yoke::network
