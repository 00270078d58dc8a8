#include <deque>

#include "data.hpp"
#include "transfer/device.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::probe {
namespace {

using HostVector = Vector<float, HostSpace>;

// `host` is pageable or pinned. For "mapped", a kernel accesses the pinned memory directly.
void measure_way(Bench& bench, Exec const& exec, char const* way, HostVector const& host,
                 DeviceVector<float> const& device, Index count) {
  double const bytes = 4.0 * static_cast<double>(count);
  Case const there{tasks::to_device, way, bytes, Ceiling::link, bytes};
  Case const back{tasks::to_host, way, bytes, Ceiling::link, bytes};
  bool const possible = bench.has_device_for(there);
  if (!bench.has_device_for(back) || !possible) return;

  Pattern const pattern(bench.config, 1);
  auto const near = part(host, 0, count);
  auto const far = part(device, 0, count);
  auto const copy = [&, mapped = there.way == "mapped"](auto const& to, auto const& from) {
    if (mapped) return copy_by_kernel(exec, to.data(), from.data(), count);
    Kokkos::deep_copy(exec, to, from);
  };
  Kokkos::deep_copy(far, 0.0F);
  for (Index i = 0; i < count; ++i) near(i) = pattern(i);
  measure_on(
      bench, exec, there, [&] { copy(far, near); }, far, pattern);
  fill(exec, far, pattern);
  Kokkos::deep_copy(near, 0.0F);
  measure_on(
      bench, exec, back, [&] { copy(near, far); }, near, pattern);
}

void double_values(Exec const& exec, DeviceVector<float> const& values) {
  Kokkos::parallel_for(
      "yoke::probe::double", Range(exec, 0, values.extent_int(0)),
      KOKKOS_LAMBDA(Index i) { values(i) *= 2; });
}

void measure_pipeline(Bench& bench, int streams) {
  constexpr int pieces = 16;
  Index const piece = most_values(bench.config) / 4 / pieces;
  // The link is full duplex, so the bytes of one direction set the minimum time.
  Case const what{tasks::pipeline, on_streams(streams), 0, Ceiling::link,
                  4.0 * pieces * static_cast<double>(piece)};
  if (!bench.has_device_for(what)) return;

  Exec const exec;
  Pattern const pattern(bench.config, 2);
  auto const in = filled<PinnedSpace>(exec, pieces * piece, pattern);
  auto const out = blank<PinnedSpace>(pieces * piece);
  auto const device = blank(pieces * piece);
  std::deque<transfer::Stream> const lanes(streams);
  auto const queue = [&] {
    for (int i = 0; i < pieces; ++i) {
      Exec const& lane = lanes[i % streams].exec();
      auto const values = part(device, i * piece, piece);
      Kokkos::deep_copy(lane, values, part(in, i * piece, piece));
      double_values(lane, values);
      Kokkos::deep_copy(lane, part(out, i * piece, piece), values);
    }
    for (auto const& lane : lanes) lane.exec().fence();  // The clock is read next.
  };
  bench.measure(what, queue, [&] {
    return check_and_spoil(exec, out, [&](Index i) { return 2 * pattern(i); });
  });
}

}  // namespace

void measure_transfers(Bench& bench) {
  transfer::Stream const stream;
  Index const most = most_values(bench.config);
  Index const room = transfer::device_shares_host_memory() ? 0 : most;
  auto const device = blank(room);
  auto const pageable = blank<HostSpace>(room);
  auto const pinned = blank<PinnedSpace>(room);
  for (char const* const way : {"pageable", "pinned", "mapped"}) {
    HostVector const host(way == std::string("pageable") ? pageable.data() : pinned.data(), room);
    for (Index count = 1; count < 4 * most; count *= 4)
      measure_way(bench, stream.exec(), way, host, device, std::min(count, most));
  }
}

void measure_streams(Bench& bench) {
  for (int const streams : {1, 2, 4}) measure_pipeline(bench, streams);
}

}  // namespace yoke::probe
