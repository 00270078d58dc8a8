#pragma once

#include <cmath>
#include <stdexcept>

#include "yoke/physics/task.hpp"

namespace yoke::evolution {

// A task with a known best: the action should equal the observation, a random number.
class Steering final : public physics::Task {
 public:
  [[nodiscard]] int observations() const override { return 1; }
  [[nodiscard]] int actions() const override { return 1; }
  [[nodiscard]] double worst_reward() const override { return -1000; }
  [[nodiscard]] int preferred_batch() const override { return 3; }

  [[nodiscard]] std::unique_ptr<physics::Episode> start(RandomId const& id,
                                                        physics::Mode mode) const override {
    bool const doomed = mode == physics::Mode::training && id.item == doomed_item;
    return std::make_unique<Course>(id, doomed);
  }

  void step(physics::Episode* const* episodes, float const* action, int count) const override {
    for (int i = 0; i < count; ++i) {
      auto& course = static_cast<Course&>(*episodes[i]);
      if (course.doomed && throws) throw std::domain_error("the task failed");
      course.reward -= std::abs(action[i] - course.target);
      course.target = course.doomed ? NAN : course.random.uniform(-1, 1);
      if (++course.steps == course.length) course.ending = physics::Ending::out_of_time;
    }
  }

  // The training episode of this number turns NaN without saying so, or else throws.
  std::uint32_t doomed_item = ~0U;
  bool throws = false;

 private:
  struct Course final : physics::Episode {
    Course(RandomId const& id, bool will_break) : random(id), doomed(will_break) {}
    void observe(float* observation) const override { *observation = target; }

    RandomSequence random;
    bool doomed;
    int length = 2 + static_cast<int>(random.below(20));
    float target = random.uniform(-1, 1);
  };
};

}  // namespace yoke::evolution
