#include "deadline.hpp"

#include <algorithm>

namespace yoke::run {

Deadline::Deadline(Allocation const& allocation) {
  if (allocation.walltime_seconds > 0)
    timer_ = std::thread(&Deadline::wait, this, std::cref(allocation));
}

Deadline::~Deadline() {
  std::unique_lock lock(mutex_);
  cancelled_ = true;
  changed_.notify_all();
  lock.unlock();
  if (timer_.joinable()) timer_.join();
}

void Deadline::allow_for(double checkpoint_seconds) {
  std::lock_guard const lock(mutex_);
  slowest_checkpoint_ = std::max(slowest_checkpoint_, checkpoint_seconds);
  changed_.notify_all();
}

void Deadline::wait(Allocation const& allocation) {
  double const walltime = allocation.walltime_seconds;
  // The margin is for the launcher, the step under way, and a first checkpoint.
  double const margin = std::min({1 + walltime / 10, walltime / 2, 120.0});
  for (std::unique_lock lock(mutex_); !cancelled_;) {
    std::chrono::duration<double> const usable(walltime - margin - 2 * slowest_checkpoint_);
    if (changed_.wait_until(lock, allocation.start + usable) == std::cv_status::timeout)
      return token_.request(SIGALRM);
  }
}

}  // namespace yoke::run
