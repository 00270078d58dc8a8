#pragma once

#include <vector>

#include "timeline.hpp"

namespace yoke::tasep {

// How long the number of particles in a stretch of lattice remembers its past, from all replicas.
//
// It sets the blocks' means beside the snapshots that end them. While blocks are shorter than the
// memory, a mean is close to its snapshot and far from the other means. Once they are much longer,
// it is the other way round. So the ratio of the two gives the memory, even from a few blocks.
class Correlation {
 public:
  explicit Correlation(Timeline const& timeline);

  // One replica's particles at each cut, and their integral over time up to each.
  void add(double const* particles, double const* resided);

  // The integrated autocorrelation time. For an exponential decay it is up to a third too long.
  // A trend or a free random walk gives a good part of the measured time, or more.
  [[nodiscard]] double time() const;

  // Whether the first snapshot stands out by so many standard errors, and shifts the mean too.
  [[nodiscard]] bool start_shows(double deviations) const;

  // Of all replicas.
  [[nodiscard]] double blocks() const { return replicas_ * blocks_; }

 private:
  [[nodiscard]] double mean() const { return sum_ / blocks(); }
  [[nodiscard]] double block_variance() const;

  double duration_;  // Of a block.
  int blocks_;       // Without a last one that is shorter.
  double replicas_ = 0;
  double origin_ = 0;  // The sums are taken about it, to keep their digits.
  double sum_ = 0, squares_ = 0;
  double gaps_ = 0;  // The squares of a block's mean less its snapshot.
  double first_snapshots_ = 0, first_blocks_ = 0;
};

}  // namespace yoke::tasep
