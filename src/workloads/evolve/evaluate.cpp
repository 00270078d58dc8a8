#include <fmt/format.h>

#include "commands.hpp"
#include "evolution/matching.hpp"
#include "evolution/score.hpp"
#include "io/text.hpp"
#include "run/job.hpp"
#include "settings.hpp"
#include "yoke/engines/batched.hpp"

namespace yoke::evolve {
namespace {

// The deck with some changes. It opens nothing, and so needs no file of evolve.start.
struct Case {
  Case(io::Deck given, std::string assignments) : change(std::move(assignments)) {
    io::Deck changes_alone("", "--case");
    for (std::string_view const assignment : io::split(change, ";")) {
      if (io::trim(assignment).empty()) continue;
      for (io::Deck* const keys : {&given, &changes_alone})
        keys->set(std::string(assignment), "--case");
    }
    auto const read = [&](io::Deck& keys, std::uint64_t seed) {
      settings = read_settings(keys, seed);
      task = read_task(keys);
      keys.refuse_unknown_keys();
      if (!task.missing.empty()) throw InputError(task.missing);
      return run::Plan();
    };
    deck = run::Job(std::move(given), {{"evolve", read}}).deck;
    is_batched = changes_alone.has("task.engine") && task.engine == TaskSettings::Engine::batched;
  }

  std::string change;
  Settings settings;
  TaskSettings task;
  bool is_batched = false;  // Box2D judges, unless the case itself names the other engine.
  io::Deck deck;            // It knows the lines of the keys, for a message.
};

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

Evaluation play(neural::Policy const& policy, Case const& played) try {
  auto const [task, recording, batched] = open_task(played.task, evolution::labels_of(policy));
  auto const evaluator = make_evaluator(
      played.is_batched
          ? engines::randomized(engines::make_batched_task(batched->creature, batched->world),
                                batched->randomization)
          : task,
      played.settings.schedule);
  evolution::Config const& config = played.settings.config;
  auto const trials =
      evaluator->judging_trials(config.seed, Purpose::test_episode, config.test_episodes);
  evolution::Score const score(evaluator->evaluate({{policy}}, trials));
  return {played.change,   static_cast<int>(trials.size()),
          score.mean,      score.band,
          score.fall_rate, score.broken,
          score.identical, recording ? recording->readings().warnings : std::vector<std::string>()};
} catch (SettingError const& error) {
  played.deck.refuse(error.key, error.allowed);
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
