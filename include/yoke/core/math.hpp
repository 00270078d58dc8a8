#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "yoke/core/portable.hpp"

// Functions made only of correctly rounded operations, so host and device agree to the bit.
// They have no branches, so loops over them vectorise.
namespace yoke::math {

// Reinterprets the bits of a value, as C++20's std::bit_cast does.
template <class To, class From>
YOKE_INLINE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// Divides a non-negative integer by a positive one, rounding up.
template <class Count, class By>
constexpr auto divide_up(Count count, By by) {
  return (count + by - 1) / by;
}

// Returns the number of set bits.
YOKE_INLINE int count_bits(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return __builtin_popcount(word);
#endif
}

// Returns the place of the highest set bit, of which there must be one.
YOKE_INLINE int highest_bit(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return 63 - __clzll(static_cast<long long>(word));
#else
  return 63 - __builtin_clzll(word);
#endif
}

// Limits x to [low, high]. NaN gives `low`.
YOKE_INLINE float clamp(float x, float low, float high) {
  float const raised = x > low ? x : low;
  return raised < high ? raised : high;
}

// ln 2 in two parts; small multiples of the first are exact.
constexpr float ln2_high = 0.693359375F;
constexpr float ln2_low = -2.12194440e-4F;

// Returns the hyperbolic tangent, within 3 units in the last place. NaN gives -1.
YOKE_INLINE float tanh(float x) {
  // tanh x = m / (m + 2) with m = exp(2x) - 1 = 2^k (exp(r) - 1) + (2^k - 1).
  float const limited = clamp(x, -10.0F, 10.0F);
  float const y = 2.0F * fabsf(limited);
  // Adding 1.5 * 2^23 rounds to an integer, which is left in the low bits.
  constexpr float rounder = 12582912.0F;
  float const shifted = fmaf(y, 1.44269504F, rounder);
  float const k = shifted - rounder;
  float const r = fmaf(k, -ln2_low, fmaf(k, -ln2_high, y));
  float series = fmaf(r, 1.0F / 5040, 1.0F / 720);
  series = fmaf(r, series, 1.0F / 120);
  series = fmaf(r, series, 1.0F / 24);
  series = fmaf(r, series, 1.0F / 6);
  series = fmaf(r, series, 0.5F);
  auto const power = bit_cast<float>((bit_cast<std::uint32_t>(shifted) + 127U) << 23U);
  float const m = fmaf(power, fmaf(r * r, series, r), power - 1.0F);
  return copysignf(m / (m + 2.0F), limited);
}

// Returns 1 / (1 + exp(-x)), within 1e-7.
YOKE_INLINE float sigmoid(float x) { return fmaf(0.5F, tanh(0.5F * x), 0.5F); }

// Returns the natural logarithm of a positive normal number, within 2 units in the last place.
YOKE_INLINE float log(float x) {
  // x = 2^k m with m in [sqrt(1/2), sqrt(2)); log m = 2 atanh(s).
  constexpr std::int32_t root_half = 0x3f3504f3;
  std::int32_t const offset = bit_cast<std::int32_t>(x) - root_half;
  auto const k = static_cast<float>(offset >> 23);
  auto const m = bit_cast<float>((offset & 0x7fffff) + root_half);
  float const s = (m - 1.0F) / (m + 1.0F);
  float const square = s * s;
  float series = fmaf(square, 2.0F / 9, 2.0F / 7);
  series = fmaf(square, series, 2.0F / 5);
  series = fmaf(square, series, 2.0F / 3);
  return fmaf(k, ln2_high, fmaf(2.0F, s, fmaf(k, ln2_low, s * square * series)));
}

struct Direction {
  float cos, sin;
};

// Returns the unit vector at `turn` / 2^32 of a full circle, within 2e-7.
YOKE_INLINE Direction direction(std::uint32_t turn) {
  std::uint32_t const quadrant = (turn + 0x20000000U) >> 30U;
  float const x = static_cast<float>(bit_cast<std::int32_t>(turn - (quadrant << 30U))) *
                  1.46291808e-9F;  // 2 pi / 2^32
  float const square = x * x;
  float odd = fmaf(square, 1.0F / 362880, -1.0F / 5040);
  odd = fmaf(square, odd, 1.0F / 120);
  odd = fmaf(square, odd, -1.0F / 6);
  float const sin = fmaf(x * square, odd, x);
  float even = fmaf(square, 1.0F / 40320, -1.0F / 720);
  even = fmaf(square, even, 1.0F / 24);
  even = fmaf(square, even, -0.5F);
  float const cos = fmaf(square, even, 1.0F);
  bool const quarter = (quadrant & 1U) != 0;
  float const sign = (quadrant & 2U) != 0 ? -1.0F : 1.0F;
  return {sign * (quarter ? -sin : cos), sign * (quarter ? cos : sin)};
}

struct PreciseDirection {
  double cos, sin;
};

// Returns the unit vector at an angle in radians, within 4e-16 while that is under a million.
YOKE_INLINE PreciseDirection precise_direction(double angle) {
  double const half_turns = rint(angle * 0.3183098861837907);
  double const x =
      fma(half_turns, -1.2246467991473532e-16, fma(half_turns, -3.141592653589793, angle));
  double cos = 1;
  double sin = 1;
  for (int order = 22; order > 0; order -= 2) {  // Taylor's series, by Horner's rule.
    cos = fma(cos, -x * x / (order * (order - 1)), 1.0);
    sin = fma(sin, -x * x / (order * (order + 1)), 1.0);
  }
  double const sign = half_turns == 2 * rint(half_turns / 2) ? 1 : -1;
  return {sign * cos, sign * sin * x};
}

}  // namespace yoke::math
