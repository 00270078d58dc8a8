#pragma once

#include <vector>

#include "timeline.hpp"

namespace yoke::tasep {

// The mean rate at which a quantity accrues, over the measured time and over replicas.
class Average {
 public:
  Average(Timeline const& timeline, int replicas);

  void clear() { sums_ = {}; }

  // Adds one replica, given its accumulated amount at each cut.
  void add(double const* accrued);

  [[nodiscard]] Estimate estimate() const;

  // The variance of one replica's mean rate.
  [[nodiscard]] double variance() const;

 private:
  void add_blocks(double const* accrued, double rate);

  std::vector<double> durations_;
  double time_;
  double effective_blocks_;  // Below the number of blocks if the last is short.
  bool by_replicas_;
  struct Sums {
    double replicas, mean, squares;  // For Welford's running variance.
    double variances, freedom;       // Variances and degrees of freedom from blocks.
  } sums_{};
};

// Estimates the autocorrelation time of the particle count in a stretch of lattice, over replicas.
//
// It compares each block's mean with the snapshot that ends it. In blocks shorter than that time, a
// mean is close to its snapshot and far from the other means; in much longer ones it is the other
// way round. So the ratio of the two gives the time, even from a few blocks.
class Correlation {
 public:
  explicit Correlation(Timeline const& timeline);

  // Adds one replica, given its particle count at each cut and that count's time integral up to it.
  void add(double const* particles, double const* resided);

  // The integrated autocorrelation time. For an exponential decay it is up to a third too long.
  // A trend or a free random walk gives a good part of the measured time, or more.
  [[nodiscard]] double time() const;

  // Whether the first snapshot stands out by so many standard errors, and shifts the mean too.
  [[nodiscard]] bool start_shows(double deviations) const;

  // The number of blocks, summed over replicas.
  [[nodiscard]] double blocks() const { return replicas_ * blocks_; }

 private:
  [[nodiscard]] double mean() const { return sum_ / blocks(); }
  [[nodiscard]] double block_variance() const;

  double duration_;  // The length of a block.
  int blocks_;       // This leaves out a last block that is shorter.
  double replicas_ = 0;
  double origin_ = 0;  // Subtracted before summing, to avoid cancellation.
  double sum_ = 0, squares_ = 0;
  double gaps_ = 0;  // The sum of (snapshot - block mean)^2.
  double first_snapshots_ = 0, first_blocks_ = 0;
};

}  // namespace yoke::tasep
