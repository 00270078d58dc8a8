#pragma once

#include "model/model.hpp"

namespace yoke::engines {

// What a creature's task is in any engine.
class CreatureTask : public physics::Task {
 public:
  explicit CreatureTask(model::ModelArrays const& arrays)
      : labels_(labels_of(arrays.creature)), worst_reward_(model::worst_reward(arrays.model)) {}

  [[nodiscard]] int observations() const final { return count(labels_.observations); }
  [[nodiscard]] int actions() const final { return count(labels_.actions); }
  [[nodiscard]] int body_genes() const final { return count(labels_.body_genes); }
  [[nodiscard]] double worst_reward() const final { return worst_reward_; }
  [[nodiscard]] physics::Labels labels() const final { return labels_; }

  [[nodiscard]] std::unique_ptr<physics::Episode> start(RandomId const& id,
                                                        physics::Mode mode) const final {
    return start_episode(id, mode, nullptr, 1);
  }
  [[nodiscard]] std::unique_ptr<physics::Episode> start_shaped(RandomId const& id,
                                                               physics::Mode mode,
                                                               float const* genes) const final {
    return start_episode(id, mode, genes, 1);
  }
  [[nodiscard]] std::unique_ptr<physics::Episode> start_eased(RandomId const& id,
                                                              float const* genes,
                                                              float terrain) const final {
    return start_episode(id, physics::Mode::training, genes, terrain);
  }

 private:
  [[nodiscard]] virtual std::unique_ptr<physics::Episode> start_episode(RandomId const& id,
                                                                        physics::Mode mode,
                                                                        float const* genes,
                                                                        float terrain) const = 0;

  static int count(std::vector<std::string> const& names) { return static_cast<int>(names.size()); }

  physics::Labels labels_;
  double worst_reward_;
};

}  // namespace yoke::engines
