#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "yoke/search/search.hpp"

namespace yoke::search {
namespace {

TEST(Rank, EqualsAStableSortWithTiesAndNaN) {
  Exec const exec;
  std::mt19937 random(5);
  for (int const count : {1, 2, 3, 7, 64, 255, 257, 1000}) {
    std::vector<double> values(count);
    for (double& value : values) {
      auto const draw = static_cast<double>(random() % 40);
      value = draw == 0 ? NAN : draw - 20;
    }
    std::vector<int> expected(count);
    std::iota(expected.begin(), expected.end(), 0);
    auto const key = [&](int i) { return std::isnan(values[i]) ? -1000 : values[i]; };
    std::stable_sort(expected.begin(), expected.end(),
                     [&](int a, int b) { return key(a) > key(b); });

    DeviceVector<double> const fitness("yoke::test::fitness", count);
    DeviceVector<int> const order("yoke::test::order", count);
    to_device(exec, fitness, values);
    rank(exec, fitness, order);
    EXPECT_EQ(to_host(exec, order), expected);
  }
}

}  // namespace
}  // namespace yoke::search
