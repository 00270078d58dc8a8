#pragma once

#include <chrono>

namespace yoke {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return Seconds(Clock::now() - start_).count(); }

  // The seconds since the last lap, or since the start.
  double lap() {
    auto const previous = start_;
    start_ = Clock::now();
    return Seconds(start_ - previous).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  Clock::time_point start_ = Clock::now();
};

}  // namespace yoke
