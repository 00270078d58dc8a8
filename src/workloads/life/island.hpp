#pragma once

#include "history.hpp"

namespace yoke::life {

constexpr double advance_seconds = 0.2;  // Target length of an advance(); signals wait that long.

// Makes the world at step 0, with the founders of life.start if there are any.
std::unique_ptr<World> found_world(Config const& config);

// One world and its History: either a whole run, or one island of a ring.
class Island final : public run::Workload {
 public:
  explicit Island(Config const& config);

  [[nodiscard]] io::Table const& history() const override { return history_.table; }
  [[nodiscard]] std::size_t step() const override { return world_->step(); }
  [[nodiscard]] bool overshot() const override { return world_->step() > config_.steps; }
  [[nodiscard]] bool done() const override {
    return world_->step() >= config_.steps || world_->extinct();
  }
  [[nodiscard]] run::Progress progress() const override;

  void advance() override { advance_towards(config_.steps); }
  [[nodiscard]] Saver snapshot() const override;
  void save(io::Hdf5Writer& checkpoint) const override { snapshot()(checkpoint); }
  void load(io::Hdf5Reader const& checkpoint) override;
  run::Findings finish(io::Hdf5Writer& arrays) override;

  // As advance(), but not past this step.
  void advance_towards(int last);

  [[nodiscard]] World& world() const { return *world_; }

 private:
  [[nodiscard]] bool needs_row() const {
    return done() || world_->step() % config_.history_every == 0;
  }

  Config config_;
  std::unique_ptr<World> world_;
  History history_;
  double pace_ = 1;  // How many steps should fit in advance_seconds.
};

// Makes a ring of islands, each of which sends brains to the next. A rank owns a contiguous range.
std::unique_ptr<run::Workload> make_archipelago(Config const& config, run::Ranks const& ranks);

}  // namespace yoke::life
