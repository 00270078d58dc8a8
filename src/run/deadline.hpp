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

  // A job that is submitted again at every alarm would go on for ever without steps.
  void note_progress() { progressed_ = true; }
  [[nodiscard]] bool saw_progress() const { return progressed_; }

 private:
  double walltime_;
  double slowest_ = 0;
  bool progressed_ = false;
  Stopwatch clock_;
};

}  // namespace yoke::run
