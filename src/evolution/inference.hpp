#pragma once

#include "yoke/evolution/evaluator.hpp"

namespace yoke::evolution {

struct Request {
  static constexpr int no_stats = -1;

  int slot;
  int genome;
  int stats_row;  // The row of observation_sums() to which the observation is added.
  int step;       // Step 0 clears the slot's state and that row.
};

// Turns observations into actions, for a fixed number of slots. A slot has one request open at a
// time. Many threads call this at once, each for its own slots.
class Inference {
 public:
  virtual ~Inference() = default;

  // Returns where to write the observation before a request.
  [[nodiscard]] virtual float* observation(int slot) = 0;

  // Requests may be held back until a batch is full. `live` slots are still in use.
  virtual void submit(Request const* requests, int count, int live) = 0;

  // Returns null until the actions are there.
  [[nodiscard]] virtual float const* actions(int slot) = 0;

  // Sends whatever is held back, because the caller has been idle for `seconds`.
  virtual void flush(double /*seconds*/) {}

  // Drops what is held back, and waits for the rest. No other call may run beside it.
  virtual void synchronize() {}

  // Returns (row, 2 * observation), after synchronize().
  [[nodiscard]] virtual std::vector<double> observation_sums() const { return {}; }
};

// Gives each trial that has been played, and that wants them, its row of the sums.
void attach_sums(Inference const& inference, std::vector<Trial> const& trials, int observations,
                 std::vector<Outcome>& outcomes);

}  // namespace yoke::evolution
