#pragma once

#include <algorithm>

#include "yoke/core/detail/stopwatch.hpp"

namespace yoke::run {

// Paces the rewriting of a report during long work, so that it takes under 2% of the time.
class Renewal {
 public:
  // If it is due, calls renew(seconds) with the time that it may spend on extras.
  template <class Renew>
  void offer(Renew const& renew) {
    double const start = clock_.seconds();
    if (start < due_) return;
    renew(extras_share * (start - last_));
    last_ = clock_.seconds();
    spent_ += last_ - start;
    // Early reports come often, since that is when a mistake shows.
    due_ = std::max(last_ + std::clamp(last_ / 4, first, 30.0),
                    (spent_ + last_ - start) / whole_share);
  }

  [[nodiscard]] double seconds_spent() const { return spent_; }

 private:
  static constexpr double first = 2;  // s
  static constexpr double extras_share = 0.008, whole_share = 0.015;

  Stopwatch clock_;
  double due_ = first, last_ = 0, spent_ = 0;
};

}  // namespace yoke::run
