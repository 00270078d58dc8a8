#include <fmt/format.h>

#include <future>
#include <mutex>

#include "config.hpp"
#include "device_inference.hpp"
#include "evaluators.hpp"
#include "host_inference.hpp"
#include "transfer/device.hpp"
#include "yoke/core/stop.hpp"

namespace yoke::evolution {
namespace {

// Returns (row, body gene).
std::vector<float> bodies_on_device(Genomes const& genomes) {
  int const first = genomes.policies[0].shape.genes();
  auto const count = static_cast<int>(genomes.policies[0].body.size());
  if (count == 0) return {};
  Exec const exec;
  DeviceMatrix<float const> const rows(genomes.device_rows, genomes.rows, genomes.stride);
  DeviceMatrix<float> const bodies(labelled(exec, "yoke::evolution::bodies"), genomes.rows, count);
  Kokkos::deep_copy(exec, bodies,
                    Kokkos::subview(rows, Kokkos::ALL, std::pair(first, first + count)));
  return to_host(exec, bodies);
}

Matching match(std::vector<neural::Policy> const& policies, TaskSpec const& task) {
  neural::Policy const& first = policies.at(0);
  auto const body = static_cast<int>(first.body.size());
  if (first.shape.inputs != task.observations || first.shape.outputs != task.actions ||
      (body != 0 && body != task.body_genes)) {
    throw InputError(fmt::format(
        "the policy has {} inputs, {} outputs and {} body genes, and the task has {}, {} and {}",
        first.shape.inputs, first.shape.outputs, body, task.observations, task.actions,
        task.body_genes));
  }
  Matching matching(labels_of(first), task);
  if (!matching.complaint.empty())
    throw InputError("the policy does not fit the task: " + matching.complaint);
  return matching;
}

// Plays trials on a team of host threads of its own, until they end or it is dropped.
class BackgroundPlay {
 public:
  BackgroundPlay(SteppedEvaluator evaluator, Genomes const& genomes,
                 std::vector<Trial> const& trials)
      : outcomes_(
            std::async(std::launch::async, [evaluator, genomes, trials, stop = stop_]() mutable {
              static std::mutex one_team;  // Several seeds may each have a validation under way.
              std::lock_guard const turn(one_team);
              StopScope const scope(stop);
              return evaluator.evaluate(genomes, trials);
            })) {}

  ~BackgroundPlay() { stop_.request(); }
  BackgroundPlay(BackgroundPlay const&) = delete;
  BackgroundPlay& operator=(BackgroundPlay const&) = delete;

  [[nodiscard]] std::vector<Outcome> const& wait() const {
    while (outcomes_.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready)
      throw_if_stopped();
    return outcomes_.get();
  }

 private:
  StopToken stop_;
  std::shared_future<std::vector<Outcome>> outcomes_;
};

}  // namespace

neural::Policy Genomes::policy(int genome) const {
  if (device_rows == nullptr) return policies.at(genome);
  if (genome < 0 || genome >= rows) throw std::out_of_range("there is no genome of that number");
  neural::Policy copy = policies.at(0);
  std::size_t const genes = copy.shape.genes() + copy.body.size();
  return with_genes(copy, to_host(Exec(), DeviceVector<float const>(
                                              device_rows + Index{genome} * stride, genes)));
}

std::vector<Trial> Evaluator::judging_trials(std::uint64_t seed, Purpose purpose, int asked,
                                             int genome) const {
  std::vector<Trial> trials(episodes(purpose, asked));
  for (std::uint32_t i = 0; i < trials.size(); ++i) trials[i] = {genome, {seed, purpose, 0, i}};
  return trials;
}

TaskSpec spec_of(physics::Task const& task) {
  return {task.observations(), task.actions(), task.worst_reward(), task.body_genes(),
          task.labels()};
}

SteppedEvaluator::SteppedEvaluator(std::shared_ptr<physics::Task const> played,
                                   Schedule const& schedule)
    : Evaluator(spec_of(*played)), task_(std::move(played)), schedule_(schedule) {}

Schedule SteppedEvaluator::schedule_for(int genes, bool on_device) const {
  Schedule schedule = schedule_;
  if (schedule.cohorts == Schedule::automatic) schedule.cohorts = neural::inference_on_host ? 0 : 4;
  if (schedule.slots != Schedule::automatic) return schedule;
  // With cohorts, a thread steps other batches while one is with the device. Without them, a core
  // keeps as many genomes as its own cache holds, or else a single one.
  constexpr double cache_bytes = 1e6;
  int const batch = task_->preferred_batch();
  int const per_thread = on_device && schedule.cohorts > 0 ? batch * std::max(schedule.cohorts, 4)
                         : 1.0 * batch * genes * sizeof(float) <= cache_bytes ? batch
                                                                              : 1;
  schedule.slots = std::min(host_threads() * per_thread, Schedule::max_slots);
  return schedule;
}

std::vector<Outcome> SteppedEvaluator::evaluate(Genomes const& genomes,
                                                std::vector<Trial> const& trials) {
  std::atomic<int> drawn{0};
  int const genes = genomes.policies.at(0).shape.genes() + task.body_genes;
  return evaluate_part(genomes, trials,
                       {0, 1, schedule_for(genes, genomes.device_rows != nullptr).slots, drawn});
}

// Where the device is the host, no thread is idle.
Evaluator::Pending SteppedEvaluator::submit(Genomes const& genomes,
                                            std::vector<Trial> const& trials) {
  if (transfer::device_shares_host_memory()) return Evaluator::submit(genomes, trials);
  auto const play =
      std::make_shared<BackgroundPlay>(SteppedEvaluator(task_, schedule_), genomes, trials);
  return [this, play] {
    Stopwatch const clock;
    auto outcomes = play->wait();
    timing.waiting += clock.seconds();
    return outcomes;
  };
}

std::vector<Outcome> SteppedEvaluator::evaluate_part(Genomes const& genomes,
                                                     std::vector<Trial> const& trials,
                                                     WorkPartition const& partition) {
  if (genomes.device_rows != nullptr) {
    DeviceInference::prepare(
        device_, schedule_for(genomes.policies.at(0).shape.genes() + task.body_genes, true),
        genomes, trials);
    return roll_out(*task_, *device_, trials, bodies_on_device(genomes), partition, timing);
  }
  Matching const matching = match(genomes.policies, task);
  std::vector<float> bodies;
  for (neural::Policy const& policy : genomes.policies) {
    for (std::size_t i = 0; i < policy.body.size(); ++i)
      bodies.push_back(policy.body.at(matching.body.at(i)));
  }
  HostInference host(genomes.policies, matching, std::min<int>(partition.slots, trials.size()),
                     trials.size());
  return roll_out(*task_, host, trials, bodies, partition, timing);
}

std::shared_ptr<Evaluator> make_evaluator(std::shared_ptr<physics::Task const> task,
                                          Schedule const& schedule) {
  return std::make_shared<SteppedEvaluator>(std::move(task), io::Deck::check(schedule));
}

}  // namespace yoke::evolution
