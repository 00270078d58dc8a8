#include "verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ostream>

#include "replay.hpp"
#include "score.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/run/findings.hpp"
#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {
namespace {

// The report shows a typical episode, not a lucky one.
int median_episode(std::vector<double> const& rewards) {
  std::vector<int> order(rewards.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return rewards[a] < rewards[b]; });
  return order[order.size() / 2];
}

}  // namespace

run::Findings present(Verdict const& verdict, io::Table const& history, physics::Task const& task,
                      io::Hdf5Writer& arrays) {
  neural::Policy const& champion = verdict.champion;
  std::vector<double> rewards;
  std::vector<int> lengths;
  for (Outcome const& outcome : verdict.outcomes) {
    rewards.push_back(outcome.reward);
    lengths.push_back(outcome.steps);
  }
  Digest digest;
  digest.add(history.values);
  auto const keep = [&](char const* name, char const* axis, char const* units, auto const& values) {
    arrays.write({name, {{axis, values.size()}}, units}, values);
    digest.add(values);
  };
  keep("champion_genome", "gene", "1", champion.genome);
  keep("champion_mean", "input", "1", champion.mean);
  keep("champion_scale", "input", "1", champion.scale);
  keep("test_reward", "episode", "reward", rewards);
  keep("test_steps", "episode", "1", lengths);

  Score const test(verdict.outcomes);
  auto const& [rollouts, search] = verdict.time;
  double const steps = verdict.earlier_steps + test.steps;
  double const seconds = rollouts.physics + rollouts.networks + rollouts.waiting + search;

  run::Findings findings;
  findings.digest = digest.hex();
  findings.headline = fmt::format(
      "The champion scores {:.1f} ± {:.1f} on {} test episodes and falls in {:.0f}% of them.",
      test.mean, test.error, rewards.size(), 100 * test.fall_rate);
  findings.results = {
      {"best_fitness", verdict.best_fitness},
      {"test_fitness", test.mean},
      {"test_error", test.error},
      {"fall_rate", test.fall_rate},
      {"broken_episodes", static_cast<std::int64_t>(verdict.earlier_broken) + test.broken},
      {"generations", history.rows()},
      {"steps", static_cast<std::int64_t>(steps)},
      {"steps_per_second", steps / seconds}};
  if (neural::Shape const& shape = champion.shape; shape.cell == neural::Cell::sparse) {
    auto const sources = champion.genome.begin() + shape.link_sources();
    findings.results["links"] = shape.links() - std::count(sources, sources + shape.links(), -1);
  }
  findings.phases = {{"physics", rollouts.physics},
                     {"networks", rollouts.networks},
                     {"search", search},
                     {"waiting", rollouts.waiting}};
  findings.files["policy.json"] = [champion](std::ostream& file) { file << policy_text(champion); };
  findings.plots = {
      {"Fitness",
       "generation",
       {"best_fitness", "validation_fitness", "top_training_fitness", "mean_training_fitness"}},
      {"Falls in training", "generation", {"training_fall_rate"}}};
  int const shown = median_episode(rewards);
  add_replay(findings, task, champion, verdict.trials[shown].id, lengths[shown]);
  return findings;
}

}  // namespace yoke::evolve
