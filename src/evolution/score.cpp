#include "score.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace yoke::evolution {
namespace {

// The 97.5th percentile of Student's t, within 0.1%. Past the table, a Cornish-Fisher series.
double student(int freedom) {
  constexpr std::array<double, 5> first = {12.7062, 4.3027, 3.1824, 2.7764, 2.5706};
  if (freedom <= static_cast<int>(first.size())) return first.at(freedom - 1);
  return 1.959964 + (2.372272 + (2.822499 + 2.555850 / freedom) / freedom) / freedom;
}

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

Estimate::Estimate(std::vector<double> const& values) {
  int const count = static_cast<int>(values.size());
  if (count == 0) return;
  mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  if (count < 2) return;
  double squares = 0;
  for (double const value : values) squares += (value - mean) * (value - mean);
  error = std::sqrt(squares / (count - 1) / count);
  band = student(count - 1) * error;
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
