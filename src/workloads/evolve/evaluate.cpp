#include <fmt/format.h>

#include <algorithm>

#include "config.hpp"
#include "labels.hpp"
#include "score.hpp"
#include "source.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/threads.hpp"
#include "yoke/io/text.hpp"
#include "yoke/run/job.hpp"
#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {
namespace {

// One policy, run by the thread that asks. No device is needed. Observations and actions are
// rearranged, and not the weights, so that its sums keep their order and so their bits.
class HostControllers final : public Controllers {
 public:
  HostControllers(neural::Policy const& policy, Matching matching, int slots)
      : network_{policy.shape, policy.genome.data(), policy.mean.data(), policy.scale.data()},
        matching_(std::move(matching)),
        slots_(slots,
               {std::vector<float>(policy.shape.inputs), std::vector<float>(policy.shape.states()),
                std::vector<float>(policy.shape.outputs)}) {}

  [[nodiscard]] int slots() const override { return static_cast<int>(slots_.size()); }
  [[nodiscard]] float* observation(int slot) override { return slots_[slot].observation.data(); }
  [[nodiscard]] float const* answer(int slot) override { return slots_[slot].action.data(); }

  void ask(Question const* questions, int count, int /*live*/) override {
    for (int i = 0; i < count; ++i) {
      auto& [observation, state, action] = slots_[questions[i].slot];
      if (questions[i].step == 0) std::fill(state.begin(), state.end(), 0.0F);
      thread_local std::vector<float> inputs;
      thread_local std::vector<float> outputs;
      inputs.resize(observation.size());
      outputs.resize(action.size());
      for (std::size_t j = 0; j < inputs.size(); ++j) inputs[matching_.inputs[j]] = observation[j];
      neural::think(network_, inputs.data(), state.data(), outputs.data());
      for (std::size_t j = 0; j < outputs.size(); ++j) action[j] = outputs[matching_.outputs[j]];
    }
  }

 private:
  struct Slot {
    std::vector<float> observation, state, action;
  };

  neural::NetworkView network_;
  Matching matching_;
  std::vector<Slot> slots_;
};

// Opens nothing, and so does not ask for the files of evolve.start.
run::Plan read_keys(io::Deck& deck, std::uint64_t seed) {
  read_config(deck, seed);
  std::string const missing = read_source(deck).missing;
  deck.refuse_unknown_keys();
  if (!missing.empty()) throw InputError(missing);
  return {};
}

struct Case {
  Case(io::Deck given, std::string const& assignments)
      : change(assignments), deck(std::move(given)) {
    for (std::string_view const assignment : io::split(assignments, ";")) {
      if (!io::trim(assignment).empty()) deck.set(std::string(assignment), "--case");
    }
    seed = run::Job(deck, {{"evolve", read_keys}}).seed;
  }

  std::string change;
  io::Deck deck;
  std::uint64_t seed = 0;
};

std::vector<std::string> usual_changes(io::Deck deck) {
  std::vector<std::string> changes = {"vary.noise=0.01", "vary.noise=0.03", "vary.noise=0.1",
                                      "vary.delay=1",    "vary.delay=2",    "vary.delay=4"};
  if (read_source(deck).kind != SourceKeys::Kind::box2d) return changes;
  changes.insert(changes.end(), {"vary.mass=0.8", "vary.mass=1.25", "vary.friction=0.5",
                                 "vary.friction=2", "task.continuous=false"});
  for (auto const& [velocity, position] : {std::pair(8, 3), {30, 10}, {180, 60}})
    changes.push_back(fmt::format("task.velocity_iterations={}; task.position_iterations={}",
                                  velocity, position));
  return changes;
}

Matching fit(neural::Policy const& policy, physics::Task const& task) {
  int const body = static_cast<int>(policy.body.size());
  if (policy.shape.inputs != task.observations() || policy.shape.outputs != task.actions() ||
      (body != 0 && body != task.body_genes())) {
    throw InputError(
        fmt::format("the policy has {} inputs, {} outputs and {} body genes, and the deck's task "
                    "has {}, {} and {}",
                    policy.shape.inputs, policy.shape.outputs, body, task.observations(),
                    task.actions(), task.body_genes()));
  }
  Matching matching(labels_of(policy), task);
  if (!matching.complaint.empty())
    throw InputError("the policy does not fit the deck: " + matching.complaint);
  return matching;
}

Evaluation play(neural::Policy const& policy, Case played) {
  int const episodes = read_config(played.deck, played.seed).test_episodes;
  Source const source = read_source(played.deck).open(labels_of(policy));
  physics::Task const& task = *source.task;
  Matching const matching = fit(policy, task);
  auto const body = policy.body.empty() ? policy.body : gathered(policy.body.data(), matching.body);
  HostControllers controllers(policy, matching, host_threads() * task.preferred_batch());
  auto const trials = judging_trials(task, played.seed, Purpose::test_episode, episodes, 0,
                                     body.empty() ? nullptr : body.data());
  RolloutTime unused;
  Score const score(roll_out(task, controllers, trials, unused));
  return {played.change,
          static_cast<int>(trials.size()),
          score.mean,
          score.band,
          score.fall_rate,
          score.broken,
          score.identical,
          source.recording ? source.recording->readings().warnings : std::vector<std::string>()};
}

}  // namespace

std::vector<Evaluation> evaluate(neural::Policy const& policy, io::Deck const& deck,
                                 std::vector<std::string> changes) {
  std::vector<Case> cases = {{deck, ""}};
  if (changes.empty()) changes = usual_changes(deck);
  for (std::string const& change : changes) cases.emplace_back(deck, change);
  std::vector<Evaluation> evaluations;
  evaluations.reserve(cases.size());
  for (Case const& one : cases) evaluations.push_back(play(policy, one));
  return evaluations;
}

}  // namespace yoke::evolve
