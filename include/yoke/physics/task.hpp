#pragma once

#include <memory>
#include <string>
#include <vector>

#include "yoke/core/random.hpp"

namespace yoke::physics {

enum class Ending {
  none,         // Still going.
  out_of_time,  // The step limit.
  finished,     // The creature reached its goal.
  fell,
  stalled,      // Cut short for lack of progress; in training only.
  broken,       // The physics gave NaN or infinity.
  off_terrain,  // Past either end of the ground.
};

// Training episodes may be shaped to ease the search. Judging ones are the task as stated.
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
  std::vector<Point> ground;
  std::vector<std::vector<Point>> bodies;  // An outline each, in the body's own frame.
  double step_seconds = 0;
  std::vector<std::vector<Point>> obstacles = {};
};

// One creature in a world of its own. Any thread may use it, one at a time.
class Episode {
 public:
  virtual ~Episode() = default;

  // Writes Task::observations() values.
  virtual void observe(float* observation) const = 0;

  [[nodiscard]] virtual Scenery scenery() const { return {}; }
  [[nodiscard]] virtual std::vector<Pose> poses() const { return {}; }

  double reward = 0;  // Summed over the steps so far.
  int steps = 0;
  Ending ending = Ending::none;

  // For a task whose Labels name these. The terms add up to the reward, and only judging needs
  // them.
  int end_condition = -1;  // The one that was met, if any.
  std::vector<double> reward_terms;
};

// What a task's values are called, and what they stand for. Any list may be empty.
struct Labels {
  std::vector<std::string> observations, actions;

  // In the user's units, an action is centre + range * action.
  std::vector<float> action_centre, action_range;

  // Where these are known beforehand, a run gathers no statistics of its own.
  std::vector<float> observation_mean, observation_deviation;

  std::vector<std::string> body_genes = {}, end_conditions = {}, reward_terms = {};
};

// A source of episodes. Many threads call it at once.
class Task {
 public:
  virtual ~Task() = default;

  [[nodiscard]] virtual int observations() const = 0;
  [[nodiscard]] virtual int actions() const = 0;

  // The score of a broken episode: under that of any sound one.
  [[nodiscard]] virtual double worst_reward() const = 0;

  // How many episodes step() likes to be given at once.
  [[nodiscard]] virtual int preferred_batch() const { return 1; }

  // The same `id` and the same actions give the same episode.
  [[nodiscard]] virtual std::unique_ptr<Episode> start(RandomId const& id, Mode mode) const = 0;

  // Genes after the controller's, which shape the creature. The search starts them at 0.
  [[nodiscard]] virtual int body_genes() const { return 0; }

  // start(), with body_genes() values or null.
  [[nodiscard]] virtual std::unique_ptr<Episode> start_shaped(RandomId const& id, Mode mode,
                                                              float const* /*genes*/) const {
    return start(id, mode);
  }

  // How many validation or test episodes to play, where the user asks for `asked`.
  [[nodiscard]] virtual int judging_episodes(Purpose /*purpose*/, int asked) const { return asked; }

  [[nodiscard]] virtual Labels labels() const { return {}; }

  // Advances `count` episodes that start() made and that have not ended. `action` has a row of
  // actions() values for each. How episodes are batched changes none of them.
  virtual void step(Episode* const* episodes, float const* action, int count) const = 0;
};

}  // namespace yoke::physics
