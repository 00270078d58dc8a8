#include "evolution/score.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "evolution/training.hpp"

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

TEST(Training, RanksABrokenIndividualBelowSoundOnesThatScoreUnderTheTasksWorst) {
  Config config;
  config.population = 4;
  std::vector<Outcome> const outcomes = {
      {-500, 9}, {-100, 9, physics::Ending::broken}, {-700, 9}, {-700, 9}};
  auto const fitness = Training(config, outcomes.data(), 4, -100, {}).fitness;
  EXPECT_LT(fitness[1], -700);
  EXPECT_GT(fitness[1], -701);  // A search that takes differences must meet no cliff.
  EXPECT_EQ(fitness[2], -700);
}

}  // namespace
}  // namespace yoke::evolution
