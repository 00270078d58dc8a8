#pragma once

namespace yoke::evolve {

struct Question {
  static constexpr int no_tally = -1;

  int slot;
  int genome;
  int tally;  // The row of statistics to which the observation is added.
  int step;   // 0 starts an episode.
};

// Whatever turns observations into actions, for a fixed number of slots. A slot has one question
// open at a time. Many threads call this at once, each for its own slots.
class Controllers {
 public:
  virtual ~Controllers() = default;

  [[nodiscard]] virtual int slots() const = 0;

  // Where to write before asking.
  [[nodiscard]] virtual float* observation(int slot) = 0;

  // The questions may be held back until there are enough; `live` slots are still asking.
  virtual void ask(Question const* questions, int count, int live) = 0;

  // Null until the actions are there.
  [[nodiscard]] virtual float const* answer(int slot) = 0;

  // The caller has had nothing to do for `seconds`: hold nothing back.
  virtual void hurry(double /*seconds*/) {}

  // Drops the questions held back and waits for the rest. No other call may run beside it.
  virtual void settle() {}
};

}  // namespace yoke::evolve
