#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "yoke/core/random.hpp"

namespace yoke::physics {

enum class Ending {
  none,         // The episode is still running.
  out_of_time,  // It reached the step limit.
  finished,     // The creature reached its goal.
  fell,
  stalled,      // It was cut short for lack of progress, which happens only in training.
  broken,       // The physics gave NaN or infinity.
  off_terrain,  // The creature passed either end of the ground.
};

// Training episodes may be shaped to ease the search. Validation and test (judging) ones are not.
enum class Mode { training, judging };

struct Point {
  float x, y;  // m
};

struct Pose {
  Point position;
  float angle;  // rad, anticlockwise
};

// What stays the same through an episode, for drawing it.
struct Scenery {
  enum class Role { moving, wall, marker };  // A marker stands still, and nothing touches it.

  // A place on a body, in that body's frame. The body -1 is the world.
  struct Anchor {
    int body;
    Point point;
  };

  // It pushes its body along `direction` by the action's positive part, or by either sign of it.
  struct Thruster {
    Anchor anchor;
    Point direction;
    int action;
    bool reverses;
  };

  [[nodiscard]] Role role_of(std::size_t body) const {
    return body < roles.size() ? roles[body] : Role::moving;
  }

  std::vector<Point> ground;
  std::vector<std::vector<Point>> bodies;  // An outline each, in the body's own frame.
  double step_seconds = 0;
  std::vector<std::vector<Point>> obstacles = {};
  std::vector<Role> roles = {};
  std::vector<std::pair<Anchor, Anchor>> springs = {};
  std::vector<Thruster> thrusters = {};
};

// One creature in a world of its own. Any thread may use it, but only one at a time.
class Episode {
 public:
  virtual ~Episode() = default;

  // Writes Task::observations() values.
  virtual void observe(float* observation) const = 0;

  // These give the fixed geometry and each body's current pose, for drawing. Both may be empty.
  [[nodiscard]] virtual Scenery scenery() const { return {}; }
  [[nodiscard]] virtual std::vector<Pose> poses() const { return {}; }

  double reward = 0;  // Summed over the steps so far.
  int steps = 0;
  Ending ending = Ending::none;

  // These index or match the lists in Labels. The terms add up to the reward, and are needed only
  // in Mode::judging.
  int end_condition = -1;  // The one that was met, if any.
  std::vector<double> reward_terms;
};

// What a task's values are called, and what they stand for. Any list may be empty.
struct Labels {
  std::vector<std::string> observations, actions;

  // In the user's units, an action is centre + range * action.
  std::vector<float> action_centre, action_range;

  // If a task gives these, a run gathers no observation statistics of its own.
  std::vector<float> observation_mean, observation_deviation;

  std::vector<std::string> body_genes = {}, end_conditions = {}, reward_terms = {};
};

// A factory of episodes, which also steps them. Many threads call it at once.
class Task {
 public:
  virtual ~Task() = default;

  // These give the number of values in one observation and in one action.
  [[nodiscard]] virtual int observations() const = 0;
  [[nodiscard]] virtual int actions() const = 0;

  // Returns the score given to a broken episode, which must be below that of any other.
  [[nodiscard]] virtual double worst_reward() const = 0;

  // Returns how many episodes step() advances most efficiently in one call.
  [[nodiscard]] virtual int preferred_batch() const { return 1; }

  // Starts an episode. The same `id` and the same actions must give the same episode.
  [[nodiscard]] virtual std::unique_ptr<Episode> start(RandomId const& id, Mode mode) const = 0;

  // Returns how many genes after the controller's shape the creature. A search starts them at 0.
  [[nodiscard]] virtual int body_genes() const { return 0; }

  // As start(), for a creature shaped by `genes`, which is body_genes() values or null.
  [[nodiscard]] virtual std::unique_ptr<Episode> start_shaped(RandomId const& id, Mode mode,
                                                              float const* /*genes*/) const {
    return start(id, mode);
  }

  // As start_shaped(), for a training episode of a curriculum. Its obstacles and bumps have only
  // the share `terrain` of their size.
  [[nodiscard]] virtual std::unique_ptr<Episode> start_eased(RandomId const& id, float const* genes,
                                                             float /*terrain*/) const {
    return start_shaped(id, Mode::training, genes);
  }

  // Returns how many validation or test episodes to play when the user asks for `asked`.
  [[nodiscard]] virtual int judging_episodes(Purpose /*purpose*/, int asked) const { return asked; }

  // Returns the names and units of the task's values.
  [[nodiscard]] virtual Labels labels() const { return {}; }

  // Advances `count` episodes that start() made and that have not ended. `action` has a row of
  // actions() values for each. Results must not depend on how episodes are batched.
  virtual void step(Episode* const* episodes, float const* action, int count) const = 0;
};

}  // namespace yoke::physics
