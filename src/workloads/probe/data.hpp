#pragma once

#include <limits>

#include "bench.hpp"
#include "yoke/core/kokkos.hpp"
#include "yoke/core/portable.hpp"

// The probes' inputs. They are small whole numbers, so that sums are exact in any order.
namespace yoke::probe {

// Generates the values of an array from their indices, so the host can recompute them in a check.
struct Pattern {
  Pattern(Config const& config, std::uint64_t array) : key(config.seed * 16 + array) {}

  // A multiply-xorshift-multiply hash is far cheaper than Philox, and random enough here.
  [[nodiscard]] YOKE_INLINE std::uint32_t word(Index i) const {
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15U;
    std::uint64_t const mixed = (static_cast<std::uint64_t>(i) + (key << 40U) + 1) * golden;
    return static_cast<std::uint32_t>(((mixed ^ (mixed >> 32U)) * golden) >> 32U);
  }

  // Returns a whole number from 1 to 4.
  YOKE_INLINE float operator()(Index i) const { return static_cast<float>(1 + (word(i) >> 30U)); }

  std::uint64_t key;
};

template <class Space = DeviceSpace>
Vector<float, Space> blank(Index count) {
  return Vector<float, Space>("yoke::probe::values", count);
}

template <class Space>
void fill(Exec const& exec, Vector<float, Space> const& values, Pattern pattern) {
  Kokkos::parallel_for(
      "yoke::probe::fill", Range(exec, 0, static_cast<Index>(values.size())),
      KOKKOS_LAMBDA(Index i) { values(i) = pattern(i); });
  exec.fence();  // The host or another stream may read them next.
}

// `Space` must be writable from the device.
template <class Space = DeviceSpace>
Vector<float, Space> filled(Exec const& exec, Index count, Pattern pattern) {
  auto values = blank<Space>(count);
  fill(exec, values, pattern);
  return values;
}

// Returns whether output(i) == expected(i) for all i. It then fills the output with NaN, so that a
// later case cannot pass on stale results.
template <class View, class Expected>
bool check_and_spoil(Exec const& exec, View const& output, Expected const& expected) {
  auto const values = on_host(exec, output);
  bool right = true;
  for (Index i = 0; i < static_cast<Index>(values.size()); ++i) right &= values(i) == expected(i);
  Kokkos::deep_copy(output, std::numeric_limits<float>::quiet_NaN());
  return right;
}

template <class View>
View part(View const& values, Index first, Index count) {
  return View(values.data() + first, count);
}

// Times the work that `queue` submits to `exec`, including the fence, and then checks its output.
template <class Queue, class View, class Expected>
void measure_on(Bench& bench, Exec const& exec, Case const& what, Queue const& queue,
                View const& output, Expected const& expected) {
  auto const run = [&] {
    queue();
    exec.fence();  // The clock is read next.
  };
  bench.measure(what, run, [&] { return check_and_spoil(exec, output, expected); });
}

// Both pointers must be accessible from the device, and aligned to 16 bytes.
void copy_by_kernel(Exec const& exec, float* to, float const* from, Index count);

inline std::string on_streams(int streams) {
  return std::to_string(streams) + (streams > 1 ? " streams" : " stream");
}

// Returns the number of floats in the largest array.
inline Index most_values(Config const& config) { return Index{config.megabytes} << 18U; }

}  // namespace yoke::probe
