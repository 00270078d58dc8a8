#include "average.hpp"

#include <array>
#include <cmath>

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
  double const surprise = rate - sums_.mean;
  sums_.mean += surprise / ++sums_.replicas;
  sums_.squares += surprise * (rate - sums_.mean);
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
  double const student = 1 + 1 / (2 * freedom - 0.8);  // His t at 68%, to within 1%.
  return {sums_.mean, student * std::sqrt(variance() / sums_.replicas)};
}

}  // namespace yoke::tasep
