#include "yoke/core/random.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

#include "yoke/core/digest.hpp"

namespace yoke {
namespace {

TEST(Random, EveryPartOfANameMatters) {
  std::set<std::uint32_t> const words = {
      random_words({1, Purpose::mutation, 2, 3}, 4)[0],
      random_words({0, Purpose::mutation, 2, 3}, 4)[0],
      random_words({1 + (1ULL << 32U), Purpose::mutation, 2, 3}, 4)[0],
      random_words({1, Purpose::selection, 2, 3}, 4)[0],
      random_words({1, Purpose::mutation, 3, 2}, 4)[0],
      random_words({1, Purpose::mutation, 2, 4}, 3)[0],
      random_words({1, Purpose::mutation, 2, 3}, 5)[0]};
  EXPECT_EQ(words.size(), 7U);
}

TEST(Random, NormalsPassKolmogorovsTestAndAreUncorrelated) {
  constexpr int blocks = 50'000;
  std::vector<double> values;
  double products = 0;
  for (int block = 0; block < blocks; ++block) {
    auto const four = normals({7, Purpose::perturbation}, block);
    values.insert(values.end(), four.value, four.value + 4);
    products += four[0] * four[1] + four[1] * four[2] + four[2] * four[3];
  }
  std::sort(values.begin(), values.end());
  auto const count = static_cast<double>(values.size());
  double distance = 0;
  double below = 0;
  for (double const value : values) {
    distance = std::max(distance, std::abs(0.5 * std::erfc(-value / M_SQRT2) - below++ / count));
  }
  EXPECT_LT(distance * std::sqrt(count), 1.95);  // Exceeded once in a thousand.
  EXPECT_NEAR(products, 0, 4 * std::sqrt(3.0 * blocks));
}

// At this bound a multiplication without rejection gives multiples of three half of the time.
TEST(Random, BoundedIntegersAreUnbiased) {
  constexpr std::uint32_t bound = 3U << 30U;
  constexpr int draws = 30'000;
  RandomSequence random({11, Purpose::selection});
  int multiples = 0;
  for (int i = 0; i < draws; ++i) {
    std::uint32_t const value = random.below(bound);
    ASSERT_LT(value, bound);
    multiples += value % 3 == 0 ? 1 : 0;
  }
  EXPECT_NEAR(multiples, draws / 3.0, 4 * std::sqrt(draws * 2.0 / 9));
}

TEST(Digest, IsFnv1a) {
  Digest digest;
  digest.add("foobar", 6);
  EXPECT_EQ(digest.hex(), "85944171f73967e8");
}

}  // namespace
}  // namespace yoke
