#pragma once

#include <atomic>

#include "yoke/evolution/evaluator.hpp"

namespace yoke::evolution {

struct Request {
  int slot;
  int genome;
  int stats_row;  // The row of observation_sums() that gets the observation, or neural::no_stats.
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

// How processes share one list of trials. Each starts on `slots` of them, taken in turns, and draws
// the rest from a common counter as its slots come free.
struct WorkPartition {
  int process, processes;
  int slots;
  std::atomic<int>& drawn;
};

// Plays the trials on all host threads, which meet only at the end, and adds to `timing`. `bodies`
// has a row of body genes for each genome, or is empty. Trials that other processes have played
// get Ending::none. Throws Interrupted soon after a request to stop.
std::vector<Outcome> roll_out(physics::Task const& task, Inference& inference,
                              std::vector<Trial> const& trials, std::vector<float> const& bodies,
                              WorkPartition const& partition, Timing& timing);

}  // namespace yoke::evolution
