#pragma once

#include "step.hpp"

namespace yoke::neural {

// Activity samples, kept on the device until they are read. A first pass finds the largest
// magnitude, so that the second can sum scaled integers, whose total is independent of order.
class ActivityLog {
 public:
  ActivityLog(Exec const& exec, std::size_t samples)
      : largest_(labelled(exec, "yoke::neural::largest"), samples),
        totals_(labelled(exec, "yoke::neural::totals"), samples, total_count) {}

  [[nodiscard]] std::size_t capacity() const { return largest_.size(); }

  // Samples the values in step.from.
  template <class Value>
  void take(Exec const& exec, Step<Value> const& step, int sample, Partners const* partners) const {
    Range const all(exec, 0, Index{step.neurons} * step.members);
    auto const largest = Kokkos::subview(largest_, sample);
    Kokkos::parallel_reduce(
        "yoke::neural::largest", all,
        KOKKOS_LAMBDA(Index i, float& most) {
          float const magnitude = fabsf(step.arithmetic.real(value_at(step, i)));
          most = magnitude > most ? magnitude : most;
        },
        Kokkos::Max<float, DeviceSpace>(largest));
    if (partners != nullptr)
      to_device(exec, largest, {partners->largest(to_host(exec, largest)[0])});
    Kokkos::parallel_reduce("yoke::neural::activity", all, Add<Value>{step, largest.data()},
                            row(totals_, sample));
  }

  [[nodiscard]] std::vector<Activity> read(Exec const& exec, std::size_t samples, double values,
                                           Partners const* partners) const {
    auto const largest = to_host(exec, largest_);
    auto totals = to_host(exec, totals_);
    totals.resize(samples * total_count);
    if (partners != nullptr) totals = partners->sums(totals);
    std::vector<Activity> activity(samples);
    for (std::size_t i = 0; i < samples; ++i) {
      auto const mean = [&](int total) {
        return static_cast<double>(totals[i * total_count + total]) / values;
      };
      double const unit = 1 / units_in_one(largest[i]);
      activity[i] = {mean(0) * unit, mean(1) * unit, largest[i], mean(2), mean(3)};
    }
    return activity;
  }

  template <class Value>
  struct Add {
    using value_type = std::int64_t[];
    Step<Value> step;
    float const* largest;
    unsigned value_count = total_count;

    KOKKOS_INLINE_FUNCTION void operator()(Index i, std::int64_t* totals) const {
      Value const value = value_at(step, i);
      auto const units = static_cast<int>(step.arithmetic.real(value) * units_in_one(*largest));
      totals[0] += units;
      totals[1] += units < 0 ? -units : units;
      totals[2] += value > 0 ? 1 : 0;
      totals[3] +=
          value == Arithmetic<Value>::lowest || value == Arithmetic<Value>::highest ? 1 : 0;
    }
  };

 private:
  static constexpr int total_count = 4;

  template <class Value>
  static YOKE_INLINE Value value_at(Step<Value> const& step, Index i) {
    if (step.stride == step.members) return step.from[i];
    return step.from[i / step.members * step.stride + i % step.members];
  }

  // The power of two that scales `largest` to just under 2^24, so that sums of 2^39 values fit.
  static YOKE_INLINE double units_in_one(float largest) {
    std::uint64_t const exponent = math::bit_cast<std::uint32_t>(largest) >> 23U;
    return math::bit_cast<double>((1023 + 127 + 23 - exponent) << 52U);
  }

  DeviceVector<float> largest_;
  DeviceMatrix<std::int64_t> totals_;  // (sample, sum | magnitudes | positive | saturated)
};

}  // namespace yoke::neural
