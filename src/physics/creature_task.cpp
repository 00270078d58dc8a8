#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "creature_deck.hpp"
#include "figure.hpp"
#include "lockstep.hpp"
#include "yoke/physics/walker.hpp"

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

class CreatureTask final : public Task {
 public:
  CreatureTask(Creature creature, WorldSettings const& settings)
      : blueprint_(std::make_shared<Blueprint>(std::move(creature))),
        creature_(blueprint_->creature),
        motors_(creature_.motors()),
        settings_(settings) {
    make_first_contact();
  }

  [[nodiscard]] int observations() const override { return blueprint_->observations; }
  [[nodiscard]] int actions() const override { return motors_; }
  [[nodiscard]] int body_genes() const override { return creature_.body_genes(); }

  [[nodiscard]] double worst_reward() const override {
    constexpr double backwards_and_tilted = 100;
    double step_cost = 0;
    for (RewardTerm const& term : creature_.rewards) {
      if (term.change || term.weight > 0) continue;
      step_cost -= term.weight * (term.reads.kind == Quantity::Kind::effort ? motors_ : 1);
    }
    return -backwards_and_tilted -
           std::max<double>(creature_.fall_penalty, settings_.training_fall_penalty) -
           step_cost * settings_.steps;
  }

  [[nodiscard]] int preferred_batch() const override {
    return settings_.lockstep && has_lockstep ? lockstep_lanes : 1;
  }

  [[nodiscard]] Labels labels() const override {
    Labels labels;
    for (Sensor const& sensor : creature_.sensors) {
      for (int ray = 1; ray <= sensor.rays; ++ray) {
        labels.observations.push_back(sensor.rays == 1 ? sensor.name
                                                       : fmt::format("{}_{}", sensor.name, ray));
      }
    }
    for (Joint const& joint : creature_.joints) {
      if (joint.has_motor()) labels.actions.push_back(joint.name);
    }
    for (Body const& body : creature_.bodies) {
      if (body.grow_x) labels.body_genes.push_back(body.name + ".grow_x");
      if (body.grow_y) labels.body_genes.push_back(body.name + ".grow_y");
    }
    labels.end_conditions = names_of(creature_.ends);
    labels.reward_terms = blueprint_->term_names;
    return labels;
  }

  [[nodiscard]] std::unique_ptr<Episode> start(RandomId const& id, Mode mode) const override {
    return start_shaped(id, mode, nullptr);
  }

  [[nodiscard]] std::unique_ptr<Episode> start_shaped(RandomId const& id, Mode mode,
                                                      float const* genes) const override {
    return std::make_unique<Figure>(
        body_genes() == 0 ? blueprint_ : std::make_shared<Blueprint>(grown(creature_, genes)),
        settings_, id, mode);
  }

  void step(Episode* const* episodes, float const* action, int count) const override {
    int const batch = preferred_batch();
    for (int first = 0; first < count; first += batch) {
      step_batch(episodes + first, action + first * motors_, std::min(batch, count - first));
    }
  }

 private:
  void step_batch(Episode* const* episodes, float const* action, int count) const {
    std::array<b2World*, lockstep_lanes> worlds{};
    for (int i = 0; i < count; ++i) {
      auto& figure = static_cast<Figure&>(*episodes[i]);
      figure.act(action + i * motors_);
      worlds[i] = &figure.world();
    }
    TimeStep const step{creature_.step_seconds, settings_.velocity_iterations,
                        settings_.position_iterations};
    if (settings_.lockstep) {
      step_together(worlds.data(), count, step);
    } else {
      step_alone(*worlds[0], step);
    }
    for (int i = 0; i < count; ++i) static_cast<Figure&>(*episodes[i]).judge();
  }

  std::shared_ptr<Blueprint const> blueprint_;
  Creature const& creature_;
  int motors_;
  WorldSettings settings_;
};

}  // namespace

std::unique_ptr<Task> make_task(Creature creature, WorldSettings const& settings) {
  return std::make_unique<CreatureTask>(std::move(creature), settings);
}

std::unique_ptr<Task> make_walker(WalkerSettings const& settings) {
  io::Deck defaults;
  return make_task(read_creature(defaults), settings);
}

std::string box2d_description() {
  return fmt::format("{}, {}", YOKE_BOX2D_VERSION,
                     has_lockstep ? "adapted (thread-local counters, lockstep solver)"
                                  : "stock (threads share its counters; see docs/building.md)");
}

}  // namespace yoke::physics
