#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "evolution/score.hpp"
#include "results.hpp"

namespace yoke::evolve {
namespace {

using namespace evolution;
using physics::Ending;

// It uses the words of the external protocol, where that has one.
std::string name_of(Ending ending) {
  switch (ending) {
    case Ending::finished:
      return "goal";
    case Ending::fell:
      return "fall";
    case Ending::stalled:
      return "stall";
    case Ending::broken:
      return "broken";
    case Ending::off_terrain:
      return "off_terrain";
    default:
      return "time";
  }
}

std::string ending_of(physics::Labels const& labels, Outcome const& outcome) {
  return outcome.end_condition < 0 ? name_of(outcome.ending)
                                   : labels.end_conditions.at(outcome.end_condition);
}

void add(run::Json& sums, std::string const& name, double value) {
  sums[name] = sums.value(name, 0.0) + value;
}

run::Json zeros(std::vector<std::string> const& names) {
  run::Json sums = run::Json::object();
  for (std::string const& name : names) sums[name] = 0.0;
  return sums;
}

run::Json divided(run::Json sums, std::size_t count) {
  for (run::Json& sum : sums) sum = sum.get<double>() / static_cast<double>(count);
  return sums;
}

}  // namespace

run::Json ending_shares(physics::Labels const& labels, std::vector<Outcome> const& outcomes) {
  run::Json counts = zeros(labels.end_conditions);
  for (Outcome const& one : outcomes) add(counts, ending_of(labels, one), 1);
  return divided(counts, outcomes.size());
}

run::Json mean_reward_terms(physics::Labels const& labels, std::vector<Outcome> const& outcomes) {
  run::Json sums = zeros(labels.reward_terms);
  for (Outcome const& one : outcomes) {
    if (one.reward_terms.empty())
      add(sums, one.ending == Ending::broken ? "broken" : "reward", one.reward);
    for (std::size_t i = 0; i < one.reward_terms.size(); ++i)
      add(sums, labels.reward_terms.at(i), one.reward_terms[i]);
  }
  return divided(sums, outcomes.size());
}

std::string story_of(physics::Labels const& labels, std::uint32_t number, Outcome const& outcome) {
  return fmt::format("Test episode {} scores {} in {} steps. Its ending: {}.", number,
                     score_text(outcome.reward), outcome.steps, ending_of(labels, outcome));
}

Estimate engine_gap(RunResult const& result) {
  auto gaps = rewards_of(result.batched_test);
  for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i] -= result.test.at(i).reward;
  return Estimate(gaps);
}

std::vector<std::string> warnings_about(Setup const& setup, RunResult const& result) {
  std::vector<std::string> warnings;
  if (result.champion_generation == 0) {
    warnings.push_back(
        fmt::format("The champion is the {}: no later one has beaten it in validation.",
                    setup.started ? "controller of evolve.start"
                    : setup.config.initial_population.empty()
                        ? "untrained controller"
                        : "least-squares model that the search began with"));
  }
  auto const broken = result.history.column(broken_column);
  if (std::all_of(broken.begin(), broken.end(),
                  [&](double count) { return count >= setup.training_episodes(); })) {
    warnings.emplace_back("All training episodes broke, so the search had nothing to go by.");
  }
  if (setup.batched && result.broken_episodes > 0) {
    warnings.push_back(fmt::format(
        "{:.0f} episodes broke: their world exploded, or a body had more contacts than the batched "
        "engine holds.",
        result.broken_episodes));
  }
  if (result.test.empty()) return warnings;
  Score const test(result.test);
  std::size_t const episodes = result.test.size();
  if (test.broken > 0) {
    warnings.push_back(fmt::format(
        "{} {} test episodes broke: their numbers were not finite. Each counts as the worst score, "
        "which is no measurement.",
        static_cast<std::size_t>(test.broken) == episodes ? "All"
                                                          : fmt::format("{} of", test.broken),
        episodes));
  }
  // A gap is large if it is over 5% of the reward terms, and more than chance would give. The score
  // is no measure of size, since its gains and costs may cancel.
  double size = 0;
  for (run::Json const& term : mean_reward_terms(setup.spec.labels, result.test))
    size += std::abs(term.get<double>());
  if (Estimate const gap = engine_gap(result);
      std::abs(gap.mean) > std::max(0.05 * size, gap.band)) {
    warnings.push_back(fmt::format(
        "The champion scores {} in the batched engine and {} in Box2D, so it leans on how they "
        R"(differ. The results are Box2D's. Train with [vary], or go on with task.engine = "box2d" )"
        "and evolve.start.",
        score_text(test.mean + gap.mean), score_text(test.mean)));
  }
  if (test.identical) {
    warnings.push_back(fmt::format(
        "All {} test episodes are identical, so the score is that of one and the same episode. "
        "Make "
        "them differ with [vary] or, for a creature, with a body's push or a rough terrain.",
        episodes));
  }
  return warnings;
}

}  // namespace yoke::evolve
