#include "correlation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace yoke::tasep {

Correlation::Correlation(Timeline const& timeline)
    : duration_(timeline.cut_time(1) - timeline.cut_time(0)), blocks_(timeline.blocks()) {
  if (timeline.cut_time(blocks_) - timeline.cut_time(blocks_ - 1) < 0.99 * duration_) --blocks_;
}

void Correlation::add(double const* particles, double const* resided) {
  if (++replicas_ == 1) origin_ = particles[blocks_];
  first_snapshots_ += particles[0] - origin_;
  for (int block = 0; block < blocks_; ++block) {
    double const level = (resided[block + 1] - resided[block]) / duration_ - origin_;
    double const gap = particles[block + 1] - origin_ - level;
    if (block == 0) first_blocks_ += level;
    sum_ += level;
    squares_ += level * level;
    gaps_ += gap * gap;
  }
}

double Correlation::block_variance() const {
  return std::max(squares_ - sum_ * mean(), 0.0) / (blocks() - 1);
}

double Correlation::time() const {
  if (gaps_ == 0) return std::numeric_limits<double>::infinity();
  return duration_ * block_variance() / (1.5 * gaps_ / blocks());
}

bool Correlation::start_shows(double deviations) const {
  if (gaps_ == 0) return first_snapshots_ / replicas_ != mean();
  // Each is in standard errors: the snapshot in its own, and the two biases in the whole mean's.
  double const snapshot = std::abs(first_snapshots_ / replicas_ - mean()) *
                          std::sqrt(replicas_ / (block_variance() + gaps_ / blocks()));
  double const if_it_decays = snapshot * std::sqrt(time() / (2 * duration_ * blocks_));
  double const first_block = std::abs(first_blocks_ / replicas_ - mean()) *
                             std::sqrt(replicas_ / (block_variance() * blocks_));
  return snapshot > deviations && std::max(if_it_decays, first_block) > 0.5;
}

}  // namespace yoke::tasep
