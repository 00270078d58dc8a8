#include <Kokkos_ScatterView.hpp>
#include <benchmark/benchmark.h>

#include <map>

#include "workloads/hough/scenes.hpp"
#include "workloads/hough/votes.hpp"

namespace yoke::hough {
namespace {

constexpr int width = 3840;
constexpr int height = 2160;

// A share of 0.1 is 830,000 edge pixels. The threshold leaves some thousands of lines.
struct Scene {
  explicit Scene(double share) : edges(speckled(width, height, share)) {
    settings.threshold = share < 1 ? 450 : 3000;
  }

  // A serial transform takes seconds, so each is kept.
  [[nodiscard]] std::vector<int> const& expected_votes() const {
    static std::map<int, std::vector<int>> known;
    auto& votes = known[settings.threshold.value_or(0)];
    if (votes.empty()) votes = serial_votes(edges, space);
    return votes;
  }

  void report(benchmark::State& state) const {
    auto const pixels =
        static_cast<double>(std::count(edges.pixels.begin(), edges.pixels.end(), 1));
    state.counters["edge_pixels"] = pixels;
    state.counters["votes_per_second"] = {pixels * settings.angles,
                                          benchmark::Counter::kIsIterationInvariantRate};
  }

  io::Image edges;
  LineSettings settings;
  Space space{width, height, settings};
};

// From the edge map on the device to sorted lines on the host.
void hough_lines(benchmark::State& state, double share) {
  Scene const scene(share);
  auto const pixels = on_device(scene.edges);
  LineFinder finder(Exec(), width, height, scene.settings);
  auto const lines = finder.find(pixels);
  if (lines !=
      serial_lines(scene.expected_votes(), scene.space, scene.settings.threshold.value_or(0))) {
    return state.SkipWithError("the lines differ from the serial ones");
  }
  for ([[maybe_unused]] auto const _ : state) benchmark::DoNotOptimize(finder.find(pixels));
  scene.report(state);
  state.counters["lines"] = static_cast<double>(lines.size());
}

void vote_privately(Exec const& exec, VotingViews const& voting, Points const& points,
                    int /*count*/) {
  if constexpr (device_is_host) {
    vote_by_cores(exec, voting, points);
  } else {
    vote_by_teams(exec, voting, points);
  }
}

// A thread to a point, as it is usually first written.
void vote_by_atomics(Exec const& exec, VotingViews const& voting, Points const& points, int count) {
  Kokkos::parallel_for(
      "yoke::benchmark::atomics", Range(exec, 0, count), KOKKOS_LAMBDA(Index i) {
        std::uint32_t const point = points.packed(i);
        for (int angle = 0; angle < voting.accumulator.extent_int(0); ++angle) {
          int const bin = voting.zero + voting.normal<float>(angle).bin(x_of(point), y_of(point));
          Kokkos::atomic_add(&voting.accumulator(angle, bin), 1);
        }
      });
}

void vote_by_scatter_view(Exec const& exec, VotingViews const& voting, Points const& points,
                          int count) {
  auto scatter = Kokkos::Experimental::create_scatter_view(voting.accumulator);
  Kokkos::parallel_for(
      "yoke::benchmark::scatter", Range(exec, 0, count), KOKKOS_LAMBDA(Index i) {
        auto votes = scatter.access();
        std::uint32_t const point = points.packed(i);
        for (int angle = 0; angle < voting.accumulator.extent_int(0); ++angle) {
          votes(angle, voting.zero + voting.normal<float>(angle).bin(x_of(point), y_of(point))) +=
              1;
        }
      });
  DeviceMatrix<int> sums = voting.accumulator;
  Kokkos::Experimental::contribute(sums, scatter);
}

// The votes alone.
void hough_votes(benchmark::State& state, decltype(vote_privately)* vote) {
  Exec const exec;
  Scene const scene(0.1);
  VotingViews const voting(exec, scene.space, width);
  Points points(exec, width * height, height);
  points.gather(exec, on_device(scene.edges), 0, height);
  auto const count = static_cast<int>(to_host(exec, points.total)[0]);
  vote(exec, voting, points, count);
  if (to_host(exec, voting.accumulator) != scene.expected_votes()) {
    return state.SkipWithError("the votes differ from the serial ones");
  }
  for ([[maybe_unused]] auto const _ : state) {
    vote(exec, voting, points, count);
    exec.fence();  // The clock is read next.
  }
  scene.report(state);
}

void briefly(benchmark::internal::Benchmark* family) {
  family->MinTime(0.1)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(hough_lines, speckled, 0.1)->Apply(briefly);
BENCHMARK_CAPTURE(hough_lines, white, 1)->Apply(briefly);
BENCHMARK_CAPTURE(hough_votes, private_rows, vote_privately)->Apply(briefly);
BENCHMARK_CAPTURE(hough_votes, global_atomics, vote_by_atomics)->Apply(briefly);
BENCHMARK_CAPTURE(hough_votes, scatter_view, vote_by_scatter_view)->Apply(briefly);

}  // namespace
}  // namespace yoke::hough
