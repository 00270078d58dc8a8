#pragma once

#include <vector>

namespace yoke {

// The mean of independent values. Sums run in their order. Of no values, all is 0.
struct Estimate {
  explicit Estimate(std::vector<double> const& values);

  double mean = 0;
  double error = 0;  // The standard error of the mean.
  double band = 0;   // Half of its 95% confidence interval, by Student's t.
};

}  // namespace yoke
