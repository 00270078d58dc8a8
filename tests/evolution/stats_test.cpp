#include <gmock/gmock.h>

#include <cmath>

#include "evolution/score.hpp"

namespace yoke::evolution {
namespace {

using testing::ElementsAre;
using testing::FloatEq;

Outcome episode(int steps, std::vector<double> sums) {
  Outcome outcome = {0, steps};
  outcome.observation_sums = std::move(sums);
  return outcome;
}

ObservationStats after(std::vector<std::vector<Outcome>> const& generations) {
  ObservationStats stats = {std::vector<double>(6), {0, 0}, {1, 1}};
  for (auto const& episodes : generations)
    add_observations(stats, episodes.data(), static_cast<int>(episodes.size()), 0.01);
  return stats;
}

TEST(ObservationStats, PoolEpisodesAndGenerations) {
  // The first input is 1, 2 | 3 | 6, and the second is always 5.
  auto const stats = after({{episode(2, {3, 10, 5, 50}), episode(1, {3, 5, 9, 25})},
                            {episode(0, {NAN, NAN, NAN, NAN}), episode(1, {6, 5, 36, 25})}});
  EXPECT_THAT(stats.mean, ElementsAre(3, 5));
  EXPECT_THAT(stats.scale, ElementsAre(FloatEq(1 / std::sqrt(3.5F)), 10));
}

TEST(ObservationStats, AreTheIdentityUntilTheyHaveSeenAStep) {
  auto const stats = after({{episode(0, {1, 1, 1, 1}), episode(5, {})}});
  EXPECT_THAT(stats.mean, ElementsAre(0, 0));
  EXPECT_THAT(stats.scale, ElementsAre(1, 1));
}

}  // namespace
}  // namespace yoke::evolution
