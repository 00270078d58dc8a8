#include "deadline.hpp"

#include <sys/time.h>

#include <algorithm>
#include <cmath>
#include <csignal>

#include "yoke/core/stop.hpp"

namespace yoke::run {
namespace {

// 0 withdraws the alarm.
void set_alarm(double seconds) {
  itimerval timer{};
  timer.it_value.tv_sec = static_cast<time_t>(seconds);
  timer.it_value.tv_usec = static_cast<suseconds_t>(1e6 * (seconds - std::floor(seconds)));
  setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace

Deadline::Deadline(double walltime_seconds) : walltime_(walltime_seconds) {
  if (walltime_ > 0) std::signal(SIGALRM, request_stop);
  allow_for(0);
}

Deadline::~Deadline() {
  if (walltime_ > 0) set_alarm(0);
}

void Deadline::allow_for(double checkpoint_seconds) {
  if (walltime_ <= 0) return;
  slowest_ = std::max(slowest_, checkpoint_seconds);
  // For the launcher, the step under way, and a first checkpoint.
  double const margin = std::min({1 + walltime_ / 10, walltime_ / 2, 120.0});
  set_alarm(std::max(walltime_ - margin - 2 * slowest_ - clock_.seconds(), 1e-3));
}

}  // namespace yoke::run
