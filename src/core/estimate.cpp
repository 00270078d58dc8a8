#include "estimate.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace yoke {
namespace {

// The 97.5th percentile of Student's t, within 0.1%. Past the table, a Cornish-Fisher series.
double student(int freedom) {
  constexpr std::array<double, 5> first = {12.7062, 4.3027, 3.1824, 2.7764, 2.5706};
  if (freedom <= static_cast<int>(first.size())) return first.at(freedom - 1);
  return 1.959964 + (2.372272 + (2.822499 + 2.555850 / freedom) / freedom) / freedom;
}

}  // namespace

Estimate::Estimate(std::vector<double> const& values) {
  int const count = static_cast<int>(values.size());
  if (count == 0) return;
  mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  if (count < 2) return;
  double squares = 0;
  for (double const value : values) squares += (value - mean) * (value - mean);
  error = std::sqrt(squares / (count - 1) / count);
  band = student(count - 1) * error;
}

}  // namespace yoke
