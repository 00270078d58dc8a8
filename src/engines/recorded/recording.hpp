#pragma once

#include "lag_model.hpp"
#include "neural/window.hpp"
#include "yoke/physics/task.hpp"

namespace yoke::engines {

// The windows of a recording's episodes. None crosses a gap, and the rows just after one only warm
// the controller up.
class Windows {
 public:
  struct Lengths {
    int window, warm_up;
  };

  // Returns the lengths that suit targets of that time constant, in rows, as far as the rows allow.
  static Lengths usual_lengths(RecordingSettings const& settings, Readings const& readings,
                               double time_constant);

  // Throws SettingError unless training, validation and test all have rows, and targets vary.
  Windows(RecordingSettings const& settings, Readings const& readings, double time_constant);

  [[nodiscard]] Lengths lengths() const { return lengths_; }
  [[nodiscard]] int training_rows() const { return training_rows_; }

  // Returns the validation or the test windows, which together cover those rows.
  [[nodiscard]] std::vector<neural::Window> const& judging(Purpose purpose) const {
    return purpose == Purpose::test_episode ? test_ : validation_;
  }

  [[nodiscard]] neural::Window of(RandomId const& id) const;

 private:
  Lengths lengths_;
  int training_rows_;
  std::vector<neural::Window> training_;  // Each is a whole segment.
  std::vector<int> scored_so_far_;        // The cumulative count of scored rows in training_.
  std::vector<neural::Window> validation_, test_;
};

// A table of readings as a task. An episode is a window of rows, and its reward is 1 minus the mean
// squared error over the targets' training variance. Validation and test windows tile their rows.
class Recording final : public physics::Task {
 public:
  // A target that `units` names keeps the centre and range given there. Any other gets a range that
  // suits the training rows.
  Recording(RecordingSettings const& settings, Readings readings, physics::Labels const& units);

  [[nodiscard]] int observations() const override { return readings_.inputs.count(); }
  [[nodiscard]] int actions() const override { return readings_.targets.count(); }
  [[nodiscard]] double worst_reward() const override { return -1e9; }
  [[nodiscard]] int judging_episodes(Purpose purpose, int asked) const override;
  [[nodiscard]] physics::Labels labels() const override { return labels_; }

  // These run on the host, and give the same bits as neural::read_series().
  [[nodiscard]] std::unique_ptr<physics::Episode> start(RandomId const& id,
                                                        physics::Mode mode) const override;
  void step(physics::Episode* const* episodes, float const* action, int count) const override;

  [[nodiscard]] Windows const& windows() const { return windows_; }
  [[nodiscard]] static double reward(neural::Window window, double error) {
    return 1 - error / (window.end - window.scored);
  }

  [[nodiscard]] LagModel const& baseline() const { return baseline_; }
  [[nodiscard]] Readings const& readings() const { return readings_; }
  [[nodiscard]] std::vector<float> const& scaled_targets() const { return scaled_targets_; }
  [[nodiscard]] std::vector<float> const& weights() const { return weights_; }
  [[nodiscard]] std::string digest() const;

 private:
  Readings readings_;
  LagModel baseline_;
  Windows windows_;
  physics::Labels labels_;
  std::vector<float> scaled_targets_;  // The targets, converted to the scale of actions.
  std::vector<float> weights_;         // The weight of each target's squared error.
};

}  // namespace yoke::engines
