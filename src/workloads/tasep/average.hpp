#pragma once

#include <vector>

#include "timeline.hpp"

namespace yoke::tasep {

// The mean rate at which a quantity accrues, over the measured time and over replicas.
class Average {
 public:
  Average(Timeline const& timeline, int replicas);

  void clear() { sums_ = {}; }

  // One replica's amount at each cut.
  void add(double const* accrued);

  [[nodiscard]] Estimate estimate() const;

  // Of one replica's mean rate.
  [[nodiscard]] double variance() const;

 private:
  void add_blocks(double const* accrued, double rate);

  std::vector<double> durations_;
  double time_;
  double effective_blocks_;  // Fewer than there are, since the last may be short.
  bool by_replicas_;
  struct Sums {
    double replicas, mean, squares;  // Welford's.
    double variances, freedom;       // From blocks.
  } sums_{};
};

}  // namespace yoke::tasep
