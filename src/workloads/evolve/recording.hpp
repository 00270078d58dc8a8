#pragma once

#include "readings.hpp"
#include "yoke/neural/policy.hpp"
#include "yoke/neural/window.hpp"
#include "yoke/physics/task.hpp"

namespace yoke::evolve {

// A table of readings as a task. An episode is a window of rows, and its reward is 1 less the mean
// squared error over the targets' variance in training. Judging windows tile their stretch.
class Recording final : public physics::Task {
 public:
  // Actions have the units of `policy`, or without one a range that suits the training rows.
  Recording(Readings readings, RecordingSettings settings, neural::Policy const* policy);

  [[nodiscard]] int observations() const override { return readings_.inputs.count(); }
  [[nodiscard]] int actions() const override { return readings_.targets.count(); }
  [[nodiscard]] double worst_reward() const override { return -1e9; }
  [[nodiscard]] int judging_episodes(Purpose purpose, int asked) const override;
  [[nodiscard]] physics::Labels labels() const override { return labels_; }

  // On the host, with the bits of neural::read_series().
  [[nodiscard]] std::unique_ptr<physics::Episode> start(RandomId const& id,
                                                        physics::Mode mode) const override;
  void step(physics::Episode* const* episodes, float const* action, int count) const override;

  [[nodiscard]] neural::Window window(RandomId const& id) const;
  [[nodiscard]] static double reward(neural::Window window, double error) {
    return 1 - error / (window.end - window.scored);
  }

  [[nodiscard]] Readings const& readings() const { return readings_; }
  [[nodiscard]] std::vector<float> const& scaled_targets() const { return scaled_targets_; }
  [[nodiscard]] std::vector<float> const& weights() const { return weights_; }
  [[nodiscard]] int held_out_start() const {
    return settings_.held_out_start(readings_.inputs.rows());
  }
  [[nodiscard]] std::string digest() const;

 private:
  [[nodiscard]] std::pair<int, int> stretch(Purpose purpose) const;

  Readings readings_;
  RecordingSettings settings_;
  physics::Labels labels_;
  std::vector<float> scaled_targets_;  // As actions.
  std::vector<float> weights_;         // Of each target's squared error.
};

}  // namespace yoke::evolve
