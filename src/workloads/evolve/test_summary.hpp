#pragma once

#include "results.hpp"

// What lies behind a test's mean score.
namespace yoke::evolve {

// The share of the episodes that ended in each way, by name.
run::Json ending_shares(physics::Labels const& labels, std::vector<Outcome> const& outcomes);

// The mean of each term, by name. They add up to the mean reward.
run::Json mean_reward_terms(physics::Labels const& labels, std::vector<Outcome> const& outcomes);

// Why a reader should not take the score at its face value.
std::vector<std::string> warnings_about(Setup const& setup, RunResult const& result);

}  // namespace yoke::evolve
