#include <numeric>

#include "core/threads.hpp"
#include "data.hpp"
#include "schedule.hpp"
#include "transfer/device.hpp"
#include "yoke/core/detail/packed.hpp"

namespace yoke::probe {
namespace {

using Quad = Packed<float, 4>;

using schedule::chains;
using schedule::lanes;
constexpr int depth = 64;

YOKE_INLINE Index read_place(Index item, Index items, int step) {
  return (schedule::interleaved ? step * items + item : item * depth + step) * lanes;
}

YOKE_INLINE auto line_at(float const* first) {
  if constexpr (!schedule::interleaved) {
    return first;
  } else {
    return *Quad::at(first);
  }
}

void read_all(Exec const& exec, float const* values, DeviceVector<float> const& sums) {
  Index const items = static_cast<Index>(sums.size()) / lanes;
  Kokkos::parallel_for(
      "yoke::probe::read", Range(exec, 0, items), KOKKOS_LAMBDA(Index item) {
        float sum[lanes] = {};
        for (int step = 0; step < depth; ++step) {
          float const* const first = values + read_place(item, items, step);
          auto const line = line_at(first);
          for (int i = 0; i < lanes; ++i) sum[i] += line[i];
        }
        for (int i = 0; i < lanes; ++i) sums(item * lanes + i) = sum[i];
      });
}

constexpr int rounds = 8192;

void multiply_and_add(Exec const& exec, DeviceVector<float> const& out, float factor) {
  Kokkos::parallel_for(
      "yoke::probe::arithmetic", Range(exec, 0, out.extent_int(0) / chains),
      KOKKOS_LAMBDA(Index item) {
        float sums[chains];
        for (int i = 0; i < chains; ++i) sums[i] = static_cast<float>(i);
        for (int round = 0; round < rounds; ++round) {
          YOKE_UNROLLED
          for (float& sum : sums) sum = fmaf(sum, factor, factor);
        }
        for (int i = 0; i < chains; ++i) out(item * chains + i) = sums[i];
      });
}

void measure_memory(Bench& bench, Exec const& exec, Index count, Pattern pattern) {
  double const bytes = 4.0 * static_cast<double>(count);
  auto const from = filled(exec, count, pattern);
  auto const to = blank(count);
  measure_on(
      bench, exec, {"memory", "copy", 0, Ceiling::memory, 2 * bytes},
      [&] { copy_by_kernel(exec, to.data(), from.data(), count); }, to, pattern);
  auto const sums = blank(count / depth);
  measure_on(
      bench, exec, {"memory", "read", 0, Ceiling::memory, bytes + bytes / depth},
      [&] { read_all(exec, from.data(), sums); }, sums,
      [&](Index i) {
        float sum = 0;
        for (int step = 0; step < depth; ++step)
          sum += pattern(read_place(i / lanes, count / depth / lanes, step) + i % lanes);
        return sum;
      });

  Case const link{"link", "pinned, to the device", 0, Ceiling::link, bytes};
  if (!bench.has_device_for(link)) return;
  auto const pinned = filled<PinnedSpace>(exec, count, pattern);
  measure_on(
      bench, exec, link, [&] { Kokkos::deep_copy(exec, to, pinned); }, to, pattern);
}

void measure_host_memory(Bench& bench, Exec const& exec, Index count, Pattern pattern) {
  auto const values = blank<HostSpace>(count);
  Kokkos::deep_copy(values, filled(exec, count, pattern));
  std::vector<double> sums(host_threads());
  auto const read_share = [&](int thread, int threads) {
    constexpr int width = 64;
    std::array<float, width> sum = {};
    for (Index line = count / width * thread / threads;
         line < count / width * (thread + 1) / threads; ++line) {
      for (int i = 0; i < width; ++i) sum[i] += values(line * width + i);
    }
    sums[thread] = std::accumulate(sum.begin(), sum.end(), 0.0);
  };
  bench.measure(
      {"host memory", "read", 0, Ceiling::host_memory, 4.0 * static_cast<double>(count)},
      [&] { on_host_threads(read_share); },
      [&] {
        return std::accumulate(sums.begin(), sums.end(), 0.0) ==
               std::accumulate(values.data(), values.data() + count, 0.0);
      });
}

}  // namespace

void copy_by_kernel(Exec const& exec, float* to, float const* from, Index count) {
  Index const quads = count / Quad::size;
  Kokkos::parallel_for(
      "yoke::probe::copy", Range(exec, 0, quads + count % Quad::size), KOKKOS_LAMBDA(Index i) {
        if (i < quads) {
          *Quad::at(to + Quad::size * i) = *Quad::at(from + Quad::size * i);
        } else {
          to[count - 1 - (i - quads)] = from[count - 1 - (i - quads)];
        }
      });
}

void measure_ceilings(Bench& bench) {
  Exec const exec;
  Pattern const pattern(bench.config, 0);
  measure_memory(bench, exec, most_values(bench.config), pattern);
  measure_host_memory(bench, exec, most_values(bench.config), pattern);

  int const items = transfer::multiprocessors() * schedule::arithmetic_items;
  auto const out = blank(Index{items} * chains);
  float const volatile one = 1;  // Volatile, or the compiler would drop the multiplication.
  measure_on(
      bench, exec, {"arithmetic", "float32", 0, Ceiling::arithmetic, 2.0 * items * chains * rounds},
      [&] { multiply_and_add(exec, out, one); }, out,
      [](Index i) { return static_cast<float>(i % chains + rounds); });
}

}  // namespace yoke::probe
