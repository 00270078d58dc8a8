#include "score.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace yoke::evolution {
namespace {

std::vector<double> rewards_of(Outcome const* first, int count) {
  std::vector<double> rewards(count);
  std::transform(first, first + count, rewards.begin(),
                 [](Outcome const& one) { return one.reward; });
  return rewards;
}

}  // namespace

std::vector<double> rewards_of(std::vector<Outcome> const& outcomes) {
  return rewards_of(outcomes.data(), static_cast<int>(outcomes.size()));
}

Score::Score(Outcome const* first, int count) : Estimate(rewards_of(first, count)) {
  for (int i = 0; i < count; ++i) {
    steps += first[i].steps;
    falls += first[i].ending == physics::Ending::fell ? 1 : 0;
    broken += first[i].ending == physics::Ending::broken ? 1 : 0;
  }
  fall_rate = 1.0 * falls / std::max(count, 1);
  identical =
      count > 1 && broken == 0 && std::all_of(first, first + count, [&](Outcome const& one) {
        return one.reward == first->reward && one.steps == first->steps &&
               one.fingerprint == first->fingerprint;
      });
}

void mark_if_broken(Outcome& outcome, double worst_reward) {
  if (outcome.ending != physics::Ending::broken && std::isfinite(outcome.reward)) return;
  outcome = {worst_reward,        outcome.steps, physics::Ending::broken, -1, {}, {},
             outcome.fingerprint, outcome.film};
}

std::string score_text(double score, double like) {
  return fmt::format("{:.{}f}", score, std::abs(like) <= 1 ? 3 : 1);
}

}  // namespace yoke::evolution
