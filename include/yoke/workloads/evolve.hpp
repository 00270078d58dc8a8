#pragma once

#include <iosfwd>

#include "yoke/neural/policy.hpp"
#include "yoke/run/workload.hpp"

// Evolution of controllers: networks and search on the device, physics on host threads.
namespace yoke::evolve {

run::Plan plan(io::Deck& deck, std::uint64_t seed);

constexpr int policy_format = 1;

// The text of policy.json. It reads back to the bit.
std::string policy_text(neural::Policy const& policy);

// Throws InputError unless the file is a sound policy in a format that this release reads.
neural::Policy read_policy(io::Path const& path);

// Answers each line of observations with a flushed line of actions, until the input ends.
// Throws InputError at a malformed line.
void drive(neural::Policy policy, std::istream& observations, std::ostream& actions);

}  // namespace yoke::evolve
