#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "yoke/core/math.hpp"

// The arithmetic of a sparse network's neuron, in floating or fixed point.
namespace yoke::neural {

enum class Activation { linear, tanh, relu, threshold };
constexpr std::array<char const*, 4> activation_names = {"linear", "tanh", "relu", "threshold"};

// Fixed-point scales: a value is stored in units of 2^-value_bits, a weight of 2^-weight_bits.
struct Scales {
  static constexpr int least_weight_bits = -16;
  static constexpr int most_weight_bits = 30;

  int value_bits = 0;
  int weight_bits = 0;
};

// Value is float, int16_t or int8_t. Every result saturates, so a stored value is always finite.
template <class Value>
class Arithmetic {
 public:
  static constexpr bool whole = std::is_integral_v<Value>;
  using Sum = std::conditional_t<whole, std::int64_t, float>;
  static constexpr float highest = whole ? (1U << (8 * sizeof(Value) - 1)) - 1 : 0x1.fffffep127;
  static constexpr float lowest = whole ? -highest - 1 : -highest;

  Arithmetic(Activation activation, Scales scales)
      : activation_(activation),
        up_(scales.weight_bits < 0 ? -scales.weight_bits : 0),
        down_(scales.weight_bits > 0 ? scales.weight_bits : 0),
        one_(std::ldexp(1.0F, scales.value_bits)),
        unit_(1 / one_),
        weight_one_(std::ldexp(1.0F, scales.weight_bits)),
        weight_unit_(1 / weight_one_) {}

  [[nodiscard]] YOKE_INLINE Value value(float real) const { return stored(real * one_); }
  [[nodiscard]] YOKE_INLINE Value weight(float real) const { return stored(real * weight_one_); }
  [[nodiscard]] YOKE_INLINE float real(Value value) const { return value * unit_; }

  static YOKE_INLINE Sum add(Sum sum, Value weight, Value value) {
    if constexpr (whole) {
      return sum + weight * value;
    } else {
      return fmaf(weight, value, sum);
    }
  }

  template <Activation activation>
  struct Known {};

  // Calls work(Known<activation>()), so that a loop inside `work` need not branch on it.
  template <class Work>
  YOKE_INLINE auto with_activation(Work const& work) const {  // NOLINT(modernize-use-nodiscard)
    if (activation_ == Activation::tanh) return work(Known<Activation::tanh>());
    if (activation_ == Activation::relu) return work(Known<Activation::relu>());
    if (activation_ == Activation::linear) return work(Known<Activation::linear>());
    return work(Known<Activation::threshold>());
  }

  // Returns a neuron's next value. `drive` is the bias plus the external input. An integer sum
  // under 2^40 may be passed as a double, which gives the same value and vectorises on a CPU.
  template <Activation activation, class AnySum>
  [[nodiscard]] YOKE_INLINE Value next(Known<activation> /*known*/, AnySum sum, float drive) const {
    AnySum const total = with_drive(sum, drive);
    if constexpr (activation == Activation::threshold) {
      return value(total > 0 ? 1.0F : 0.0F);
    } else if constexpr (activation == Activation::tanh) {
      return value(math::tanh(shifted(total) * unit_));
    } else {
      return stored(shifted(activation == Activation::linear || total > 0 ? total : 0));
    }
  }

  [[nodiscard]] YOKE_INLINE Value next(Sum sum, float drive) const {
    return with_activation([&](auto known) { return next(known, sum, drive); });
  }

 private:
  static YOKE_INLINE Value stored(float units) {
    float const limited = math::clamp(units, lowest, highest);
    return static_cast<Value>(whole ? rintf(limited) : limited);
  }

  static YOKE_INLINE std::int64_t within(std::int64_t number, std::int64_t limit) {
    std::int64_t const raised = number > -limit ? number : -limit;
    return raised < limit ? raised : limit;
  }

  static YOKE_INLINE std::int64_t doubled(std::int64_t number, int times) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(number) << times);
  }

  [[nodiscard]] YOKE_INLINE float units_of(float drive) const {
    return rintf(math::clamp(drive * one_, -0x1p30F, 0x1p30F));
  }

  // The result is exact, in units of 2^-down_ of a stored value's last place.
  [[nodiscard]] YOKE_INLINE std::int64_t with_drive(std::int64_t sum, float drive) const {
    return doubled(within(sum, (std::int64_t{1} << 61) >> up_), up_) +
           doubled(static_cast<int>(units_of(drive)), down_);
  }
  // The result is in units of a stored value's last place, and exact unless it saturates.
  [[nodiscard]] YOKE_INLINE double with_drive(double sum, float drive) const {
    return fma(sum, double{weight_unit_}, double{units_of(drive)});
  }
  // Adding 0 rules out -0, whose sign would depend on a layout's padding.
  static YOKE_INLINE float with_drive(float sum, float drive) { return sum + (drive + 0.0F); }

  // Rounds to a stored value's last place, a half upwards. Every activation saturates by 2^24.
  [[nodiscard]] YOKE_INLINE float shifted(std::int64_t total) const {
    std::int64_t const rounded = (total + doubled(1, down_) / 2) >> down_;
    return static_cast<float>(static_cast<int>(within(rounded, 1 << 24)));
  }
  static YOKE_INLINE float shifted(double total) { return static_cast<float>(floor(total + 0.5)); }
  static YOKE_INLINE float shifted(float total) { return total; }

  Activation activation_;
  int up_, down_;
  float one_, unit_, weight_one_, weight_unit_;
};

}  // namespace yoke::neural
