#include <algorithm>

#include "config.hpp"
#include "core/threads.hpp"
#include "engines/randomized_task.hpp"
#include "evaluators.hpp"
#include "fused_rollout.hpp"
#include "score.hpp"
#include "transfer/device.hpp"
#include "yoke/core/stop.hpp"
#include "yoke/engines/box2d.hpp"
#include "yoke/evolution/batched.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::evolution {
namespace {

using engines::batched::Blueprint;

int slots_of(Schedule const& schedule) {
  return schedule.slots == Schedule::automatic ? std::numeric_limits<int>::max() : schedule.slots;
}

// Returns the view's memory, after making the view hold at least `size` values.
template <class View>
auto* room_in(Exec const& exec, View& view, char const* label, std::size_t size) {
  if (view.size() < size) {
    view = {};
    view = View(labelled(exec, label), size);
  }
  return view.data();
}

// All that needs Kokkos, which policies on the host do without.
class FusedRunner {
 public:
  FusedRunner(Blueprint const& blueprint, model::Randomization const& ranges, int slots)
      : blueprint_(blueprint), randomization_(ranges), slots_(slots) {
    engine_ = blueprint.placed_by([&](auto const& values) {
      auto const view = borrowed(exec_, "yoke::evolution::creature", values);
      arrays_.push_back(std::make_shared<std::decay_t<decltype(view)>>(view));
      return view.data();
    });
  }

  std::vector<Outcome> play(Genomes const& genomes, std::vector<Trial> const& trials) {
    neural::Policy const& common = genomes.policies.at(0);
    FusedRollout rollout(blueprint_, common.shape, randomization_);
    rollout.engine = engine_;
    rollout.genomes = genomes.device_rows;
    rollout.stride = genomes.stride;
    std::vector<float> statistics = common.mean;
    statistics.insert(statistics.end(), common.scale.begin(), common.scale.end());
    rollout.mean_and_scale =
        room_in(exec_, statistics_, "yoke::evolution::statistics", statistics.size());
    to_device(exec_, statistics_, statistics);
    describe(trials, rollout);
    run(rollout);
    return outcomes_of(rollout);
  }

 private:
  void describe(std::vector<Trial> const& trials, FusedRollout& rollout) {
    auto const count = static_cast<int>(trials.size());
    FusedTrial* const described = room_in(exec_, trials_, "yoke::evolution::trials", count);
    exec_.fence();  // New views are zeroed before the host writes to them.
    int sums_rows = 0;
    int terms_rows = 0;
    for (int i = 0; i < count; ++i) {
      Trial const& trial = trials[i];
      described[i] = {
          trial.id,
          trial.genome,
          trial.wants_sums ? sums_rows++ : FusedTrial::unwanted,
          trial.id.purpose != Purpose::training_episode ? terms_rows++ : FusedTrial::unwanted,
          trial.id.purpose == Purpose::training_episode ? trial.easing.terrain : 1,
          trial.easing.steps};
    }
    rollout.trials = {room_in(exec_, device_trials_, "yoke::evolution::trials", count), count};
    copy_start(device_trials_, trials_, count);
    rollout.outcomes = room_in(exec_, device_outcomes_, "yoke::evolution::outcomes", count);
    sums_size_ = std::size_t{2} * rollout.shape.inputs * sums_rows;
    values_size_ = sums_size_ + std::size_t{1} * engine_.model.terms * terms_rows;
    rollout.sums = room_in(exec_, device_values_, "yoke::evolution::sums", values_size_);
    rollout.reward_terms = rollout.sums + sums_size_;
    rollout.packing = rollout.packing_for(count, slots_);
    rollout.memory =
        room_in(exec_, memory_, "yoke::evolution::episodes",
                rollout.packing.packs * static_cast<std::size_t>(rollout.pack_bytes()));
    rollout.counters = counters_.data();
  }

  // Queues a copy of the first values.
  template <class To, class From>
  void copy_start(To const& to, From const& from, std::size_t size) const {
    std::pair const used(std::size_t{0}, size);
    Kokkos::deep_copy(exec_, Kokkos::subview(to, used), Kokkos::subview(from, used));
  }

  // Launches are kept short, so that a request to stop is seen, and a display's GPU is not reset.
  void run(FusedRollout const& rollout) {
    Kokkos::deep_copy(exec_, counters_, 0);
    for (bool is_first = true;; is_first = false) {
      throw_if_stopped();
      Stopwatch const clock;
      play_fused(exec_, rollout, is_first, launch_steps_);
      transfer::check_launches();
      Kokkos::deep_copy(exec_, seen_counters_, counters_);
      // A fence would spin on a core that Box2D can use.
      for (Backoff backoff; !stream_.idle();) backoff.pause();
      bool const done = seen_counters_(1) == rollout.trials.size;
      double const share = clock.seconds() / transfer::longest_launch_seconds;
      if (share > 1) launch_steps_ = std::max(launch_steps_ / 2, 1);
      if (done) return;
      if (share < 0.4) launch_steps_ = std::min(2 * launch_steps_, 1 << 20);
    }
  }

  std::vector<Outcome> outcomes_of(FusedRollout const& rollout) {
    int const count = rollout.trials.size;
    FusedOutcome const* const played =
        room_in(exec_, outcomes_, "yoke::evolution::outcomes", count);
    double const* const values = room_in(exec_, values_, "yoke::evolution::sums", values_size_);
    copy_start(outcomes_, device_outcomes_, count);
    copy_start(values_, device_values_, values_size_);
    exec_.fence();  // The host reads them next.
    auto const row_of = [](double const* rows, int row, std::size_t size) {
      return row == FusedTrial::unwanted ? std::vector<double>()
                                         : std::vector(rows + row * size, rows + (row + 1) * size);
    };
    std::vector<Outcome> outcomes;
    outcomes.reserve(count);
    for (int i = 0; i < count; ++i) {
      outcomes.push_back(
          {played[i].reward, played[i].steps, played[i].ending, played[i].end_condition,
           row_of(values + sums_size_, trials_(i).terms_row, engine_.model.terms),
           row_of(values, trials_(i).sums_row, 2 * rollout.shape.inputs), played[i].fingerprint});
    }
    return outcomes;
  }

  template <class T>
  using Pinned = Vector<T, PinnedSpace>;

  transfer::Stream stream_;
  Exec exec_ = stream_.exec();
  Blueprint const& blueprint_;
  model::Randomization randomization_;
  int slots_;
  int launch_steps_ = 2;
  std::vector<std::shared_ptr<void>> arrays_;
  engines::batched::Engine engine_ = {};
  std::size_t sums_size_ = 0, values_size_ = 0;
  DeviceVector<char> memory_;
  DeviceVector<int> counters_{labelled(exec_, "yoke::evolution::counters"), 2};
  Pinned<int> seen_counters_{labelled(exec_, "yoke::evolution::counters"), 2};
  DeviceVector<float> statistics_;
  DeviceVector<FusedTrial> device_trials_;
  Pinned<FusedTrial> trials_;
  DeviceVector<FusedOutcome> device_outcomes_;
  Pinned<FusedOutcome> outcomes_;
  DeviceVector<double> device_values_;
  Pinned<double> values_;
};

class FusedEvaluator final : public Evaluator {
 public:
  FusedEvaluator(std::shared_ptr<Blueprint const> blueprint, model::Randomization const& ranges,
                 Schedule const& schedule, std::shared_ptr<physics::Task const> const& stepped)
      : Evaluator(spec_of(*stepped)),
        blueprint_(std::move(blueprint)),
        randomization_(ranges),
        slots_(slots_of(schedule)),
        stepped_(stepped, {}) {
    model::ModelArrays const& arrays = blueprint_->arrays;
    oracle = make_evaluator(
        engines::randomized(engines::make_box2d_task(arrays.creature, arrays.model.world), ranges));
    observed_episodes = ample_observed_episodes;  // More sums would slow the kernel.
  }

  std::vector<Outcome> evaluate(Genomes const& genomes, std::vector<Trial> const& trials) override {
    Stopwatch const clock;
    auto outcomes = trials.empty() ? std::vector<Outcome>() : play(genomes, trials);
    for (Outcome& outcome : outcomes) mark_if_broken(outcome, task.worst_reward);
    timing.physics += clock.seconds();
    return outcomes;
  }

 private:
  std::vector<Outcome> play(Genomes const& genomes, std::vector<Trial> const& trials) {
    auto const films = [](Trial const& trial) { return trial.film_steps > 0; };
    if (genomes.device_rows == nullptr || std::any_of(trials.begin(), trials.end(), films))
      return stepped_.evaluate(genomes, trials);
    neural::Policy const& common = genomes.policies.at(0);
    auto const inputs = static_cast<std::size_t>(task.observations);
    auto const has_genome = [&](Trial const& trial) {
      return trial.genome >= 0 && trial.genome < genomes.rows;
    };
    if (common.shape.inputs != task.observations || common.shape.outputs != task.actions ||
        common.mean.size() != inputs || common.scale.size() != inputs ||
        genomes.stride < common.shape.genes() + task.body_genes ||
        !std::all_of(trials.begin(), trials.end(), has_genome))
      throw std::invalid_argument("the genomes do not fit the creature or the trials");
    if (!runner_) runner_ = std::make_unique<FusedRunner>(*blueprint_, randomization_, slots_);
    return runner_->play(genomes, trials);
  }

  std::shared_ptr<Blueprint const> blueprint_;
  model::Randomization randomization_;
  int slots_;
  SteppedEvaluator stepped_;
  std::unique_ptr<FusedRunner> runner_;
};

}  // namespace

std::shared_ptr<Evaluator> make_batched_evaluator(model::Creature const& creature,
                                                  model::WorldSettings const& world,
                                                  model::Randomization const& ranges,
                                                  Schedule const& schedule) {
  auto const blueprint = std::make_shared<Blueprint const>(creature, world);
  return std::make_shared<FusedEvaluator>(blueprint, ranges, io::Deck::check(schedule),
                                          engines::randomized(task_of(blueprint), ranges));
}

BatchedMemory batched_memory(model::Creature const& creature, model::WorldSettings const& world,
                             model::Randomization const& ranges, Schedule const& schedule,
                             neural::Shape const& shape, int trials) {
  FusedRollout const rollout(Blueprint(creature, world), shape, ranges);
  return {rollout.lane_bytes(),
          rollout.packing_for(trials, slots_of(schedule)).packs * rollout.pack_bytes()};
}

}  // namespace yoke::evolution
