#include <optional>

#include "core/phase_clock.hpp"
#include "data.hpp"
#include "transfer/graph.hpp"

namespace yoke::probe {
namespace {

constexpr int kernels = 16;
constexpr int longest_microseconds = 512;

// Spins for a given time. The range has two items, as a host would run one without waking threads.
void last_for(Exec const& exec, int microseconds, float* mark) {
  Kokkos::parallel_for(
      "yoke::probe::last_for", by_argument(Range(exec, 0, 2)), KOKKOS_LAMBDA(Index i) {
        if (i > 0) return;
        std::int64_t const end = device_nanoseconds() + std::int64_t{1000} * microseconds;
        while (device_nanoseconds() < end) {
        }
        *mark = static_cast<float>(microseconds);
      });
}

}  // namespace

void measure_launches(Bench& bench) {
  transfer::Stream const stream;
  Exec const& exec = stream.exec();
  auto const marks = blank(kernels);
  for (std::string const way : {"waited for", "queued", "in a graph"}) {
    for (int length = 1; length <= longest_microseconds; length *= 2) {
      Case const what{tasks::launch, way, static_cast<double>(length), Ceiling::kernel,
                      length / 1e6};
      if (way != "waited for" && !bench.has_device_for(what)) continue;
      auto const queue = [&, waits = way == "waited for"] {
        for (int i = 0; i < kernels; ++i) {
          last_for(exec, length, marks.data() + i);
          if (waits) exec.fence();  // This wait is what is being timed.
        }
      };
      std::optional<transfer::Graph> graph;
      if (way == "in a graph") graph.emplace(stream, queue, transfer::Kernels::in_turn);
      measure_on(
          bench, exec, what, [&] { graph ? graph->launch() : queue(); }, marks,
          [&](Index /*i*/) { return static_cast<float>(length); });
      bench.divide_last(kernels);
    }
  }
}

}  // namespace yoke::probe
