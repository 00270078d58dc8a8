#include "yoke/physics/walker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "biped.hpp"
#include "lockstep.hpp"

namespace yoke::physics {
namespace {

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

class Walker final : public Task {
 public:
  explicit Walker(WalkerSettings const& settings) : settings_(settings) { make_first_contact(); }

  [[nodiscard]] int observations() const override { return Biped::senses; }
  [[nodiscard]] int actions() const override { return Biped::motors; }

  [[nodiscard]] double worst_reward() const override {
    constexpr double backwards_and_tilted = 100;
    return -backwards_and_tilted -
           std::max<double>(Biped::fall_penalty, settings_.training_fall_penalty) -
           Biped::effort_cost * Biped::motors * settings_.steps;
  }

  [[nodiscard]] int preferred_batch() const override {
    return settings_.lockstep && has_lockstep ? lockstep_lanes : 1;
  }

  [[nodiscard]] std::unique_ptr<Episode> start(RandomId const& id, Mode mode) const override {
    return std::make_unique<Biped>(settings_, RandomSequence(id), mode);
  }

  void step(Episode* const* episodes, float const* action, int count) const override {
    int const batch = preferred_batch();
    for (int first = 0; first < count; first += batch) {
      step_batch(episodes + first, action + first * Biped::motors, std::min(batch, count - first));
    }
  }

 private:
  void step_batch(Episode* const* episodes, float const* action, int count) const {
    std::array<b2World*, lockstep_lanes> worlds{};
    for (int i = 0; i < count; ++i) {
      auto& biped = static_cast<Biped&>(*episodes[i]);
      biped.act(action + i * Biped::motors);
      worlds[i] = &biped.world();
    }
    TimeStep const step{Biped::step_seconds, settings_.velocity_iterations,
                        settings_.position_iterations};
    if (settings_.lockstep) {
      step_together(worlds.data(), count, step);
    } else {
      step_alone(*worlds[0], step);
    }
    for (int i = 0; i < count; ++i) static_cast<Biped&>(*episodes[i]).judge();
  }

  WalkerSettings settings_;
};

}  // namespace

std::unique_ptr<Task> make_walker(WalkerSettings const& settings) {
  return std::make_unique<Walker>(settings);
}

std::string box2d_description() {
  return fmt::format("{}, {}", YOKE_BOX2D_VERSION,
                     has_lockstep ? "adapted (thread-local counters, lockstep solver)"
                                  : "stock (threads share its counters; see docs/building.md)");
}

}  // namespace yoke::physics
