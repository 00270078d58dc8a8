#pragma once

#include "yoke/core/stopwatch.hpp"

namespace yoke::run {

// Raises SIGALRM early enough for a last checkpoint to be written within the walltime.
class Deadline {
 public:
  explicit Deadline(double walltime_seconds);  // From now; 0: none.
  ~Deadline();
  Deadline(Deadline const&) = delete;
  Deadline& operator=(Deadline const&) = delete;

  // Stops sooner, if a checkpoint has been seen to take this long.
  void allow_for(double checkpoint_seconds);

 private:
  double walltime_;
  double slowest_ = 0;
  Stopwatch clock_;
};

}  // namespace yoke::run
