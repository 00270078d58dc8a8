#include "evolution/evaluators.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/run/distributed.hpp"

namespace yoke::run {
namespace {

using namespace evolution;

// The fixed-size part of an Outcome, for MPI. Its reward terms and sums are sent separately.
struct PackedOutcome {
  int trial, steps, end_condition, terms, sums;
  physics::Ending ending;
  double reward;
  std::uint64_t fingerprint;
};

// Divides the trials evenly among the ranks. Episodes of a SteppedEvaluator differ in length, so
// there the ranks of a node pool their trials, and each takes the next one as it comes free.
class DistributedEvaluator final : public Evaluator {
 public:
  DistributedEvaluator(std::shared_ptr<Evaluator> own, Ranks const& ranks)
      : Evaluator(own->task), ranks_(ranks) {
    local = std::move(own);
    observed_episodes = local->observed_episodes;
    shards = {ranks.rank(), ranks.size(),
              [ranks](auto mine) { return ranks.allreduce_sum(std::move(mine)); },
              [ranks](auto const& mine) { return ranks.allgatherv(mine); }};
    if (local->oracle) oracle = distributed(local->oracle, ranks_);
  }

  [[nodiscard]] int episodes(Purpose purpose, int asked) const override {
    return local->episodes(purpose, asked);
  }

  std::vector<Outcome> evaluate(Genomes const& genomes, std::vector<Trial> const& trials) override {
    Stopwatch const clock;
    auto* const stepped = dynamic_cast<SteppedEvaluator*>(local.get());
    std::vector<int> const sharers =
        stepped != nullptr ? ranks_.on_this_node() : std::vector{ranks_.rank()};
    auto const [numbers, part] = share_of(trials, sharers);
    local->timing = {};
    auto const own = stepped != nullptr
                         ? stepped->evaluate_part(genomes, part, partition(*stepped, genomes))
                         : local->evaluate(genomes, part);
    auto outcomes = allgather(own, numbers, trials.size());
    timing.physics += local->timing.physics;
    timing.networks += local->timing.networks;
    timing.waiting += clock.seconds() - local->timing.physics - local->timing.networks;
    return outcomes;
  }

  // Ranks do not pool these trials, since only a rank's main thread may talk to the others.
  Pending submit(Genomes const& genomes, std::vector<Trial> const& trials) override {
    Share const share = share_of(trials, {ranks_.rank()});
    return [this, own = local->submit(genomes, share.trials), share, count = trials.size()] {
      Stopwatch const clock;
      auto outcomes = allgather(own(), share.numbers, count);
      timing.waiting += clock.seconds();
      return outcomes;
    };
  }

 private:
  struct Share {
    std::vector<int> numbers;
    std::vector<Trial> trials;
  };

  // Trials are assigned round-robin, since neighbouring trials tend to be alike in length.
  [[nodiscard]] Share share_of(std::vector<Trial> const& trials,
                               std::vector<int> const& sharers) const {
    Share share;
    for (std::size_t round = 0; round < trials.size(); round += ranks_.size()) {
      for (int const rank : sharers) {
        if (round + rank >= trials.size()) break;
        share.numbers.push_back(static_cast<int>(round + rank));
        share.trials.push_back(trials[round + rank]);
      }
    }
    return share;
  }

  WorkPartition partition(SteppedEvaluator const& stepped, Genomes const& genomes) {
    std::pair const kind(genomes.policies.at(0).shape.genes() + task.body_genes,
                         genomes.device_rows != nullptr);
    if (kind != kind_) slots_ = ranks_.min(stepped.schedule_for(kind.first, kind.second).slots);
    kind_ = kind;
    auto const& node = ranks_.on_this_node();
    return {static_cast<int>(std::find(node.begin(), node.end(), ranks_.rank()) - node.begin()),
            static_cast<int>(node.size()), slots_, ranks_.node_counter()};
  }

  [[nodiscard]] std::vector<Outcome> allgather(std::vector<Outcome> const& own,
                                               std::vector<int> const& numbers,
                                               std::size_t count) const {
    std::vector<PackedOutcome> packed;
    std::vector<double> values;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      Outcome const& one = own.at(i);
      if (one.ending == physics::Ending::none) continue;
      packed.push_back(
          {numbers[i], one.steps, one.end_condition, static_cast<int>(one.reward_terms.size()),
           static_cast<int>(one.observation_sums.size()), one.ending, one.reward, one.fingerprint});
      values.insert(values.end(), one.reward_terms.begin(), one.reward_terms.end());
      values.insert(values.end(), one.observation_sums.begin(), one.observation_sums.end());
    }
    packed = ranks_.allgatherv(packed);
    values = ranks_.allgatherv(values);
    std::vector<Outcome> outcomes(count);
    auto terms = values.begin();
    for (PackedOutcome const& one : packed) {
      auto const sums = terms + one.terms;
      outcomes[one.trial] = {one.reward,        one.steps,     one.ending,
                             one.end_condition, {terms, sums}, {sums, sums + one.sums},
                             one.fingerprint};
      terms = sums + one.sums;
    }
    return outcomes;
  }

  Ranks ranks_;
  std::pair<int, bool> kind_;  // The (gene count, on device) for which `slots_` was agreed.
  int slots_ = 0;
};

}  // namespace

std::shared_ptr<Evaluator> distributed(std::shared_ptr<Evaluator> local, Ranks const& ranks) {
  if (ranks.size() == 1) return local;
  return std::make_shared<DistributedEvaluator>(std::move(local), ranks);
}

}  // namespace yoke::run
