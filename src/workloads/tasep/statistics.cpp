#include "statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace yoke::tasep {

Average::Average(Timeline const& timeline, int replicas)
    : time_(timeline.times.back() - timeline.cut_time(0)),
      by_replicas_(replicas >= enough_replicas) {
  double squares = 0;
  for (int block = 0; block < timeline.blocks(); ++block) {
    durations_.push_back(timeline.cut_time(block + 1) - timeline.cut_time(block));
    squares += durations_.back() * durations_.back();
  }
  effective_blocks_ = time_ * time_ / squares;
}

void Average::add(double const* accrued) {
  double const rate = (accrued[durations_.size()] - accrued[0]) / time_;
  double const delta = rate - sums_.mean;
  sums_.mean += delta / ++sums_.replicas;
  sums_.squares += delta * (rate - sums_.mean);
  if (!by_replicas_) add_blocks(accrued, rate);
}

// Sums the blocks' covariances for as long as they stand out from their own noise.
void Average::add_blocks(double const* accrued, double rate) {
  auto const blocks = static_cast<int>(durations_.size());
  std::array<double, ended_empty> residual;
  for (int i = 0; i < blocks; ++i) residual[i] = accrued[i + 1] - accrued[i] - rate * durations_[i];
  auto const covariance = [&](int lag) {
    double sum = 0;
    for (int i = lag; i < blocks; ++i) sum += residual[i] * residual[i - lag];
    return sum;
  };
  double sum = covariance(0);
  double const noise = 0.5 * sum / std::sqrt(effective_blocks_);
  int window = 1;
  for (int lag = 1; 2 * (window + 2) <= effective_blocks_; ++lag, window += 2) {
    double const term = covariance(lag);
    if (term <= noise) break;
    sum += 2 * term;
  }
  // Residuals are taken about their own mean, which hides one window's share of the variance.
  double const freedom = effective_blocks_ / window - 1;
  sums_.variances += sum * (freedom + 1) / freedom / (time_ * time_);
  sums_.freedom += freedom;
}

double Average::variance() const {
  return by_replicas_ ? sums_.squares / (sums_.replicas - 1) : sums_.variances / sums_.replicas;
}

Estimate Average::estimate() const {
  double const freedom = by_replicas_ ? sums_.replicas - 1 : sums_.freedom;
  double const student = 1 + 1 / (2 * freedom - 0.8);  // Student's t at 68%, to within 1%.
  return {sums_.mean, student * std::sqrt(variance() / sums_.replicas)};
}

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
  // These are in standard errors: the snapshot in its own, the two biases in the overall mean's.
  double const snapshot = std::abs(first_snapshots_ / replicas_ - mean()) *
                          std::sqrt(replicas_ / (block_variance() + gaps_ / blocks()));
  double const if_it_decays = snapshot * std::sqrt(time() / (2 * duration_ * blocks_));
  double const first_block = std::abs(first_blocks_ / replicas_ - mean()) *
                             std::sqrt(replicas_ / (block_variance() * blocks_));
  return snapshot > deviations && std::max(if_it_decays, first_block) > 0.5;
}

}  // namespace yoke::tasep
