#include "training.hpp"

#include <algorithm>
#include <cmath>

namespace yoke::evolution {

Training::Training(Config const& config, Outcome const* outcomes, int individuals,
                   double worst_reward, search::Shards const& shards) {
  for (int i = 0; i < individuals; ++i) {
    Score const score(outcomes + i * config.episodes, config.episodes);
    fitness.push_back(score.broken > 0 ? NAN : score.mean);
  }
  fitness = shards.allgatherv(std::move(fitness));
  // A broken individual ranks below every sound one, whatever the task takes for its worst.
  for (double const value : fitness) {
    if (value <= worst_reward) worst_reward = std::nextafter(value, -HUGE_VAL);
  }
  for (double& value : fitness) value = std::isnan(value) ? worst_reward : value;

  Score const own(outcomes, individuals * config.episodes);
  auto const counts =
      shards.allreduce_sum({static_cast<std::int64_t>(own.steps), own.falls, own.broken});
  steps = static_cast<double>(counts[0]);
  fall_rate = static_cast<double>(counts[1]) / (config.population * config.episodes);
  broken = static_cast<double>(counts[2]);
  mean = is_sharded(config) ? Estimate(fitness).mean : own.mean;  // A shard has not all episodes.
}

std::vector<Outcome> gathered_scores(Outcome const* outcomes, int count,
                                     search::Shards const& shards) {
  std::vector<double> values;
  for (Outcome const* one = outcomes; one != outcomes + count; ++one)
    values.insert(values.end(),
                  {one->reward, 1.0 * one->steps, 1.0 * static_cast<int>(one->ending)});
  values = shards.allgatherv(std::move(values));
  std::vector<Outcome> all;
  for (std::size_t i = 0; i < values.size(); i += 3)
    all.push_back({values[i], static_cast<int>(values[i + 1]),
                   static_cast<physics::Ending>(static_cast<int>(values[i + 2]))});
  return all;
}

}  // namespace yoke::evolution
