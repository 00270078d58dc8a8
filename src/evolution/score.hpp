#pragma once

#include "config.hpp"
#include "core/estimate.hpp"

namespace yoke::evolution {

std::vector<double> rewards_of(std::vector<Outcome> const& outcomes);

// Summarises some outcomes. The estimate is that of their reward.
struct Score : Estimate {
  Score(Outcome const* first, int count);

  explicit Score(std::vector<Outcome> const& outcomes)
      : Score(outcomes.data(), static_cast<int>(outcomes.size())) {}

  double fall_rate = 0;
  double steps = 0;
  int falls = 0, broken = 0;
  bool identical = false;  // Nothing in the task varies, so that all are one episode.
};

// Gives the worst reward to an episode that broke, or whose reward is not finite.
void mark_if_broken(Outcome& outcome, double worst_reward);

// Formats a score with one decimal, or three for a small score such as a recorded task's.
std::string score_text(double score, double like);
inline std::string score_text(double score) { return score_text(score, score); }

// What the training episodes' observations are used for. Broken episodes have no sums, because
// their last observations may be wild and would spoil the statistics for good.
// Adds the sums of all shards' episodes in their order, and renews the mean and the scale.
void add_observations(ObservationStats& stats, Outcome const* episodes, int count,
                      double variance_floor, search::Shards const& shards = {});

// So many episodes of a generation give good statistics.
constexpr int ample_observed_episodes = 2048;

// Returns each individual's cell in the archive, or -1 if an episode of its has no sums. The last
// descriptor's index runs fastest.
std::vector<int> archive_cells(Config const& config, TaskSpec const& task, Outcome const* episodes);

}  // namespace yoke::evolution
