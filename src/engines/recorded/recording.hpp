#pragma once

#include "windows.hpp"
#include "yoke/physics/task.hpp"

namespace yoke::engines {

// A table of readings as a task. An episode is a window of rows, and its reward is 1 less the mean
// squared error over the targets' variance in training. Judging windows tile their stretch.
class Recording final : public physics::Task {
 public:
  // Actions have the units that `units` gives a target's name, or else a range that suits the
  // training rows.
  Recording(Readings readings, Windows windows, physics::Labels const& units);

  [[nodiscard]] int observations() const override { return readings_.inputs.count(); }
  [[nodiscard]] int actions() const override { return readings_.targets.count(); }
  [[nodiscard]] double worst_reward() const override { return -1e9; }
  [[nodiscard]] int judging_episodes(Purpose purpose, int asked) const override;
  [[nodiscard]] physics::Labels labels() const override { return labels_; }

  // On the host, with the bits of neural::read_series().
  [[nodiscard]] std::unique_ptr<physics::Episode> start(RandomId const& id,
                                                        physics::Mode mode) const override;
  void step(physics::Episode* const* episodes, float const* action, int count) const override;

  [[nodiscard]] Windows const& windows() const { return windows_; }
  [[nodiscard]] static double reward(neural::Window window, double error) {
    return 1 - error / (window.end - window.scored);
  }

  [[nodiscard]] Readings const& readings() const { return readings_; }
  [[nodiscard]] std::vector<float> const& scaled_targets() const { return scaled_targets_; }
  [[nodiscard]] std::vector<float> const& weights() const { return weights_; }
  [[nodiscard]] std::string digest() const;

 private:
  Readings readings_;
  Windows windows_;
  physics::Labels labels_;
  std::vector<float> scaled_targets_;  // As actions.
  std::vector<float> weights_;         // Of each target's squared error.
};

}  // namespace yoke::engines
