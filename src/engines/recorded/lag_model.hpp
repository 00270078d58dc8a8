#pragma once

#include "readings.hpp"

namespace yoke::engines {

// A linear model of one target, with a first-order lag. It runs free, and never sees the target:
//   lagged += rate * (input - lagged)
//   target = offset + direct . input + slow . lagged
// The inputs are standardised, and `lagged` starts from 0 after each gap.
struct Lag {
  double rate = 1;  // Its inverse is the time constant, in rows.
  double offset = 0;
  std::vector<double> direct, slow;
};

// The baseline of a recorded task: each target's lag, by least squares on the training rows.
class LagModel {
 public:
  static constexpr int most_columns = 64;  // With more inputs and targets, there are no lags.

  LagModel(Readings const& readings, int training_rows);

  [[nodiscard]] std::vector<Lag> const& lags() const { return lags_; }

  // Returns the longest time constant, in rows.
  [[nodiscard]] double slowest() const;

  // Returns the target's value in each row.
  [[nodiscard]] std::vector<double> predict(Readings const& readings, int target) const;

 private:
  template <class Use>
  void for_rows(Readings const& readings, int rows, double rate, Use const& use) const;
  [[nodiscard]] std::pair<double, Lag> fit(Readings const& readings, int rows, int target,
                                           double rate) const;

  std::vector<double> mean_, scale_;
  std::vector<Lag> lags_;
};

}  // namespace yoke::engines
