#include "yoke/core/math.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>

namespace yoke {
namespace {

double last_place(double exact) { return std::ldexp(1.0, std::ilogb(exact) - 23); }

// The largest error(x) over a prime stride through the floats from `low` to `high`.
template <class Error>
double worst(float low, float high, Error const& error) {
  double largest = 0;
  auto const last = math::bit_cast<std::uint32_t>(high);
  for (auto bits = math::bit_cast<std::uint32_t>(low); bits <= last; bits += 1009) {
    double const found = error(math::bit_cast<float>(bits));
    if (std::isnan(found)) return INFINITY;
    largest = std::max(largest, found);
  }
  return largest;
}

TEST(Math, TanhIsWithinThreeUnits) {
  auto const error = [](float x) {
    double const exact = std::tanh(double{x});
    return std::max(std::abs(math::tanh(x) - exact), std::abs(math::tanh(-x) + exact)) /
           last_place(exact);
  };
  EXPECT_LE(worst(FLT_MIN, FLT_MAX, error), 3);
}

TEST(Math, TanhIsFiniteForEveryInput) {
  EXPECT_EQ(math::tanh(0), 0);
  EXPECT_EQ(math::tanh(INFINITY), 1);
  EXPECT_EQ(math::tanh(-INFINITY), -1);
  EXPECT_EQ(math::tanh(NAN), -1);
}

TEST(Math, SigmoidIsWithinItsBound) {
  auto const error = [](float x) {
    double const exact = 1 / (1 + std::exp(-double{x}));
    return std::max(std::abs(math::sigmoid(x) - exact), std::abs(math::sigmoid(-x) - (1 - exact)));
  };
  EXPECT_LE(worst(1e-10F, 100, error), 1e-7);
}

TEST(Math, LogIsWithinTwoUnits) {
  auto const error = [](float x) {
    double const exact = std::log(double{x});
    return std::abs(math::log(x) - exact) / last_place(exact);
  };
  EXPECT_LE(worst(FLT_MIN, FLT_MAX, error), 2);
  EXPECT_EQ(math::log(1), 0);
}

TEST(Math, DirectionIsWithinItsBound) {
  for (std::uint64_t turn = 0; turn < 1ULL << 32U; turn += 40009) {
    double const angle = 2 * M_PI * std::ldexp(static_cast<double>(turn), -32);
    auto const [cos, sin] = math::direction(static_cast<std::uint32_t>(turn));
    ASSERT_NEAR(cos, std::cos(angle), 2e-7);
    ASSERT_NEAR(sin, std::sin(angle), 2e-7);
  }
}

}  // namespace
}  // namespace yoke
