#include <fmt/format.h>

#include "case.hpp"
#include "commands.hpp"
#include "evolution/score.hpp"

namespace yoke::evolve {
namespace {

std::vector<std::string> usual_changes(TaskSettings::Kind kind) {
  std::vector<std::string> changes = {"vary.noise=0.01", "vary.noise=0.03", "vary.noise=0.1",
                                      "vary.delay=1",    "vary.delay=2",    "vary.delay=4"};
  if (kind != TaskSettings::Kind::box2d) return changes;
  changes.insert(changes.end(), {"vary.mass=0.8", "vary.mass=1.25", "vary.friction=0.5",
                                 "vary.friction=2", "task.continuous=false"});
  for (auto const& [velocity, position] : {std::pair(8, 3), {30, 10}, {180, 60}})
    changes.push_back(fmt::format("task.velocity_iterations={}; task.position_iterations={}",
                                  velocity, position));
  changes.emplace_back("task.engine=batched");
  return changes;
}

Evaluation play(neural::Policy const& policy, Case const& played) {
  auto const [evaluator, warnings] = played.open(policy);
  evolution::Config const& config = played.settings.config;
  auto const trials =
      evaluator->judging_trials(config.seed, Purpose::test_episode, config.test_episodes);
  evolution::Score const score(evaluator->evaluate({{policy}}, trials));
  return {played.change,   static_cast<int>(trials.size()),
          score.mean,      score.band,
          score.fall_rate, score.broken,
          score.identical, warnings};
}

}  // namespace

std::vector<Evaluation> evaluate(neural::Policy const& policy, io::Deck const& deck,
                                 std::vector<std::string> changes) {
  std::vector<Case> cases = {{deck, ""}};
  if (changes.empty()) changes = usual_changes(cases[0].task.kind);
  for (std::string const& change : changes) cases.emplace_back(deck, change);
  std::vector<Evaluation> evaluations;
  evaluations.reserve(cases.size());
  for (Case const& one : cases) evaluations.push_back(play(policy, one));
  return evaluations;
}

}  // namespace yoke::evolve
