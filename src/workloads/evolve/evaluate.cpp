#include <fmt/core.h>

#include <algorithm>

#include "config.hpp"
#include "score.hpp"
#include "source.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/threads.hpp"
#include "yoke/io/text.hpp"
#include "yoke/run/job.hpp"
#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {
namespace {

// One policy, run by the thread that asks. No device is needed.
class HostControllers final : public Controllers {
 public:
  HostControllers(neural::Policy const& policy, int slots)
      : network_{policy.shape, policy.genome.data(), policy.mean.data(), policy.scale.data()},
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
      neural::think(network_, observation.data(), state.data(), action.data());
    }
  }

 private:
  struct Slot {
    std::vector<float> observation, state, action;
  };

  neural::NetworkView network_;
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

void require_fit(neural::Policy const& policy, physics::Task const& task) {
  int const body = static_cast<int>(policy.body.size());
  if (policy.shape.inputs != task.observations() || policy.shape.outputs != task.actions() ||
      (body != 0 && body != task.body_genes())) {
    throw InputError(
        fmt::format("the policy has {} inputs, {} outputs and {} body genes, and the deck's task "
                    "has {}, {} and {}",
                    policy.shape.inputs, policy.shape.outputs, body, task.observations(),
                    task.actions(), task.body_genes()));
  }
  auto const names = task.labels().observations;
  if (!names.empty() && names != policy.input_names &&
      std::is_permutation(names.begin(), names.end(), policy.input_names.begin(),
                          policy.input_names.end()))
    throw InputError("the deck's task has the policy's inputs in another order");
}

Evaluation play(neural::Policy const& policy, Case played) {
  int const episodes = read_config(played.deck, played.seed).test_episodes;
  Source const source = read_source(played.deck).open(&policy);
  physics::Task const& task = *source.task;
  require_fit(policy, task);
  HostControllers controllers(policy, host_threads() * task.preferred_batch());
  auto const trials = judging_trials(task, played.seed, Purpose::test_episode, episodes, 0,
                                     policy.body.empty() ? nullptr : policy.body.data());
  RolloutTime unused;
  Score const score(roll_out(task, controllers, trials, unused));
  return {played.change, static_cast<int>(trials.size()), score.mean, score.band, score.fall_rate,
          score.broken};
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
