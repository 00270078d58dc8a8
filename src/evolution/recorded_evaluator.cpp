#include "device_inference.hpp"
#include "evaluators.hpp"
#include "neural/series.hpp"

namespace yoke::evolution {
namespace {

class RecordedEvaluator final : public Evaluator {
 public:
  RecordedEvaluator(std::shared_ptr<engines::Recording const> recording, Schedule const& schedule)
      : Evaluator(spec_of(*recording)),
        recording_(std::move(recording)),
        schedule_(schedule),
        series_{borrowed(exec_, "yoke::evolution::inputs", recording_->readings().inputs.values),
                borrowed(exec_, "yoke::evolution::targets", recording_->scaled_targets()),
                borrowed(exec_, "yoke::evolution::weights", recording_->weights())} {}

  [[nodiscard]] int episodes(Purpose purpose, int asked) const override {
    return recording_->judging_episodes(purpose, asked);
  }

  std::vector<Outcome> evaluate(Genomes const& genomes, std::vector<Trial> const& trials) override {
    if (trials.empty()) return {};
    Stopwatch const clock;
    DeviceInference::prepare(device_, schedule_, genomes, trials);
    std::vector<neural::Reading> readings(trials.size());
    int longest = 0;
    for (int i = 0; i < static_cast<int>(trials.size()); ++i) {
      neural::Window const window = recording_->windows().of(trials[i].id);
      readings[i] = {trials[i].genome, trials[i].wants_sums ? i : neural::no_stats, window};
      longest = std::max(longest, window.end - window.first);
    }
    if (errors_.size() < trials.size()) {
      readings_ = DeviceVector<neural::Reading>(labelled(exec_, "yoke::evolution::readings"),
                                                trials.size());
      errors_ = DeviceVector<double>(labelled(exec_, "yoke::evolution::errors"), trials.size());
    }
    std::pair const used(std::size_t{0}, trials.size());
    to_device(exec_, Kokkos::subview(readings_, used), readings);
    neural::read_series(exec_, device_->networks(), device_->device_slots(), series_,
                        Kokkos::subview(readings_, used), longest, Kokkos::subview(errors_, used));
    transfer::check_launches();
    auto const errors = to_host(exec_, Kokkos::subview(errors_, used));
    std::vector<Outcome> outcomes(trials.size());
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      neural::Window const window = readings[i].window;
      outcomes[i] = {engines::Recording::reward(window, errors[i]), window.end - window.first};
      outcomes[i].fingerprint = window.first;
    }
    attach_sums(*device_, trials, task.observations, outcomes);
    timing.networks += clock.seconds();
    return outcomes;
  }

 private:
  Exec exec_;
  std::shared_ptr<engines::Recording const> recording_;
  Schedule schedule_;
  neural::Series series_;
  std::shared_ptr<DeviceInference> device_;
  DeviceVector<neural::Reading> readings_;
  DeviceVector<double> errors_;
};

}  // namespace

std::shared_ptr<Evaluator> make_recorded_evaluator(
    std::shared_ptr<engines::Recording const> recording, Schedule schedule) {
  int const usual = neural::inference_on_host ? host_threads() : recorded_slots;
  schedule = {0, schedule.slots == Schedule::automatic ? usual : schedule.slots, {}};
  return std::make_shared<RecordedEvaluator>(std::move(recording), schedule);
}

}  // namespace yoke::evolution
