#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "episode.hpp"
#include "lockstep.hpp"
#include "yoke/engines/box2d.hpp"

namespace yoke::engines {
namespace {

using physics::Episode;
using physics::Mode;

// Box2D fills a global table when it makes its first contact. No two threads may do that at once.
void make_first_contact() {
  b2World world({0, 0});
  b2CircleShape circle;
  circle.m_radius = 1;
  b2BodyDef body;
  body.type = b2_dynamicBody;
  for (int i = 0; i < 2; ++i) world.CreateBody(&body)->CreateFixture(&circle, 1);
  world.Step(0, 0, 0);
}

class Box2dTask final : public physics::Task {
 public:
  Box2dTask(model::Creature creature, model::WorldSettings const& settings)
      : arrays_(std::make_shared<model::ModelArrays>(std::move(creature), settings)) {
    make_first_contact();
  }

  [[nodiscard]] int observations() const override { return model_.rays.size; }
  [[nodiscard]] int actions() const override { return model_.motors; }
  [[nodiscard]] int body_genes() const override {
    return static_cast<int>(labels_.body_genes.size());
  }
  [[nodiscard]] double worst_reward() const override { return model::worst_reward(model_); }
  [[nodiscard]] physics::Labels labels() const override { return labels_; }

  [[nodiscard]] int preferred_batch() const override {
    return model_.world.lockstep && has_lockstep ? lockstep_lanes : 1;
  }

  [[nodiscard]] std::unique_ptr<Episode> start(RandomId const& id, Mode mode) const override {
    return start_shaped(id, mode, nullptr);
  }

  [[nodiscard]] std::unique_ptr<Episode> start_shaped(RandomId const& id, Mode mode,
                                                      float const* genes) const override {
    if (body_genes() == 0) return std::make_unique<Box2dEpisode>(arrays_, id, mode);
    return std::make_unique<Box2dEpisode>(
        std::make_shared<model::ModelArrays>(grown(arrays_->creature, genes), model_.world), id,
        mode);
  }

  void step(Episode* const* episodes, float const* action, int count) const override {
    int const batch = preferred_batch();
    for (int first = 0; first < count; first += batch) {
      step_batch(episodes + first, action + first * model_.motors, std::min(batch, count - first));
    }
  }

 private:
  void step_batch(Episode* const* episodes, float const* action, int count) const {
    std::array<b2World*, lockstep_lanes> worlds{};
    for (int i = 0; i < count; ++i) {
      auto& episode = static_cast<Box2dEpisode&>(*episodes[i]);
      episode.act(action + i * model_.motors);
      worlds[i] = &episode.world();
    }
    TimeStep const step{model_.step_seconds, model_.world.velocity_iterations,
                        model_.world.position_iterations};
    if (model_.world.lockstep) {
      step_together(worlds.data(), count, step);
    } else {
      step_alone(*worlds[0], step);
    }
    for (int i = 0; i < count; ++i) static_cast<Box2dEpisode&>(*episodes[i]).post_step();
  }

  std::shared_ptr<model::ModelArrays const> arrays_;
  model::Model const& model_ = arrays_->model;
  physics::Labels labels_ = labels_of(arrays_->creature);
};

}  // namespace

std::unique_ptr<physics::Task> make_box2d_task(model::Creature creature,
                                               model::WorldSettings const& settings) {
  return std::make_unique<Box2dTask>(std::move(creature), io::Deck::check(settings));
}

std::string box2d_description() {
  return fmt::format("{}, {}", YOKE_BOX2D_VERSION,
                     has_lockstep ? "adapted (thread-local counters, lockstep solver)"
                                  : "stock (threads share its counters; see docs/building.md)");
}

}  // namespace yoke::engines
