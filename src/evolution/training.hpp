#pragma once

#include "score.hpp"

namespace yoke::evolution {

// What a generation's training episodes came to, on all shards together.
struct Training {
  // Takes the outcomes of this shard's individuals, in order.
  Training(Config const& config, Outcome const* outcomes, int individuals, double worst_reward,
           search::Shards const& shards);

  std::vector<double> fitness;  // (individual)
  double mean, steps, fall_rate, broken;
};

// Returns the rewards, steps and endings of all shards' outcomes, in order.
std::vector<Outcome> gathered_scores(Outcome const* outcomes, int count,
                                     search::Shards const& shards);

}  // namespace yoke::evolution
