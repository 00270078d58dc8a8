#include "yoke/core/random.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

#include "core/wide_random.hpp"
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

// Checkpoints are sealed with it, so the value must never change.
TEST(Digest, KeepsItsValueAndSeesEveryBit) {
  auto const digest_of = [](std::string const& text) {
    Digest digest;
    digest.add(text.data(), text.size());
    return digest.hex();
  };
  std::string const text = "nineteen characters";
  EXPECT_EQ(digest_of(text), "7496118386fb22df");
  std::set<std::string> digests;
  for (std::size_t bit = 0; bit < 8 * text.size(); ++bit) {
    std::string other = text;
    other[bit / 8] = static_cast<char>(other[bit / 8] ^ 1 << bit % 8);
    digests.insert(digest_of(other));
  }
  EXPECT_EQ(digests.size(), 8 * text.size());
}

TEST(Random, WideAndKeyedWordsAreThePlainOnes) {
  RandomId const id{0xfedcba9876543210U, Purpose::hop, 0xfffffff1U, 77};
  std::vector<std::uint32_t> words(64);
  wide_random_words<16, 8>(id, 0xfffffff8U, words.data());
  for (int i = 0; i < 64; ++i) {
    EXPECT_EQ(words[i], random_words<8>(id, 0xfffffff8U + i / 4)[i % 4]);
    EXPECT_EQ(words[i], RandomKeys<8>(id.seed).words(id, 0xfffffff8U + i / 4)[i % 4]);
  }
}

TEST(Random, ExponentialsFollowTheLogarithmAndArePositive) {
  double error = 0;
  constexpr std::uint32_t step = 257;
  for (std::uint32_t word = 0; word <= 0x80000000U; word += word < 1000 ? 1 : step) {
    double const miss = exponential(word) + std::log((word + 0.5) * 0x1p-31);
    ASSERT_LT(std::abs(miss), 4e-6) << word;
    ASSERT_EQ(exponential(word), exponential(0U - word));
    error += miss * step * 0x1p-31;
  }
  EXPECT_LT(std::abs(error), 5e-8);
  for (std::uint32_t word = 0x7fff0000U; word <= 0x80000000U; ++word)
    ASSERT_GE(exponential(word), 0x1p-26F);
}

}  // namespace
}  // namespace yoke
