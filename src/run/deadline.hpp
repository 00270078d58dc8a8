#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "yoke/run/driver.hpp"

namespace yoke::run {

// Stops the calling thread's work early enough to write a last checkpoint within the walltime.
class Deadline {
 public:
  explicit Deadline(Allocation const& allocation);
  ~Deadline();

  // Stops sooner, because a checkpoint has been seen to take this long. Any thread may call it.
  void allow_for(double checkpoint_seconds);

  // Whether a step was made. A job that is resubmitted at every stop would otherwise loop for ever.
  bool saw_progress = false;

 private:
  void wait(Allocation const& allocation);

  StopToken token_;
  StopScope scope_{token_};
  std::mutex mutex_;  // Guards the next three.
  std::condition_variable changed_;
  double slowest_checkpoint_ = 0;
  bool cancelled_ = false;
  std::thread timer_;
};

}  // namespace yoke::run
