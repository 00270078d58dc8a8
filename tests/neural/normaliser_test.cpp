#include "yoke/neural/normaliser.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace yoke::neural {
namespace {

using testing::ElementsAre;
using testing::FloatEq;

void absorb_two(Normaliser const& normaliser, std::vector<double> const& sums,
                std::vector<int> const& counts) {
  Exec const exec;
  DeviceMatrix<double> const tallies("yoke::test::tallies", 2, 4);
  DeviceVector<int> const steps("yoke::test::steps", 2);
  to_device(exec, tallies, sums);
  to_device(exec, steps, counts);
  absorb(exec, normaliser, tallies, steps, 0.01);
  exec.fence();  // The views are freed next.
}

TEST(Normaliser, PoolsEpisodesAndGenerations) {
  Exec const exec;
  Normaliser const normaliser(exec, 2);
  // The first input is 1, 2 | 3 | 6, and the second is always 5.
  absorb_two(normaliser, {3, 10, 5, 50, 3, 5, 9, 25}, {2, 1});
  absorb_two(normaliser, {NAN, NAN, NAN, NAN, 6, 5, 36, 25}, {0, 1});
  EXPECT_THAT(to_host(exec, normaliser.mean), ElementsAre(3, 5));
  EXPECT_THAT(to_host(exec, normaliser.scale), ElementsAre(FloatEq(1 / std::sqrt(3.5F)), 10));
}

TEST(Normaliser, IsTheIdentityUntilItHasSeenAStep) {
  Exec const exec;
  Normaliser const normaliser(exec, 2);
  absorb_two(normaliser, std::vector<double>(8, 1), {0, 0});
  EXPECT_THAT(to_host(exec, normaliser.mean), ElementsAre(0, 0));
  EXPECT_THAT(to_host(exec, normaliser.scale), ElementsAre(1, 1));
}

}  // namespace
}  // namespace yoke::neural
