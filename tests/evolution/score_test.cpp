#include "evolution/score.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

namespace yoke::evolution {
namespace {

TEST(Estimate, HasTheBandOfStudentsTable) {
  for (auto const& [count, t] :
       {std::pair(2, 12.706), {3, 4.303}, {7, 2.447}, {11, 2.228}, {101, 1.984}}) {
    std::vector<double> values(count);
    std::iota(values.begin(), values.end(), 1);
    Estimate const estimate(values);
    EXPECT_EQ(estimate.mean, (count + 1) / 2.0);
    EXPECT_NEAR(estimate.band, t * std::sqrt((count + 1) / 12.0), 1e-3 * estimate.band);
  }
}

}  // namespace
}  // namespace yoke::evolution
