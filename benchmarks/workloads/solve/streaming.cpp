#include <benchmark/benchmark.h>
#include <unistd.h>

#include <fstream>
#include <numeric>

#include "io/frame_store.hpp"
#include "transfer/device.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/workloads/solve.hpp"

// Frames of 12 MB, until they are on the disk that holds the temporary folder.
namespace yoke::solve {
namespace {

constexpr int side = 1225;
constexpr std::size_t rows = std::size_t{side} * side;
constexpr int frames = 128;

struct Scratch {
  Scratch() { create_directories(path); }
  ~Scratch() { remove_all(path); }
  Scratch(Scratch const&) = delete;
  Scratch& operator=(Scratch const&) = delete;

  io::Path const path =
      std::filesystem::temp_directory_path() / ("yoke-frames-" + std::to_string(getpid()));
};

bool ends_with(io::FrameStore& store, io::Path const& folder, std::vector<double> const& values) {
  io::Hdf5Writer file(folder / "all.h5");
  store.publish(file, "frames");
  file.close();
  return io::Hdf5Reader(folder / "all.h5").read_row("frames", frames - 1) ==
         std::vector<float>(values.begin(), values.end());
}

double stream_frames(int every, bool saves, bool overlap, benchmark::UserCounters& counters) {
  Scratch const folder;
  io::FrameStore store(folder.path, {"row", rows}, false, 0);
  System system;
  system.grid = side;
  Settings settings;
  settings.tolerance = 0;
  settings.overlap = overlap;
  settings.saving.every = saves ? every : 0;
  auto const solver =
      make_solver(system, settings,
                  {[&](std::size_t count) { store.reserve(count, 0); },
                   [&](void const* bytes, std::size_t count) { store.append(bytes, count); }});
  Stopwatch const clock;
  solver->run(frames * every);
  store.sync();
  double const seconds = clock.seconds();
  if (solver->iterations() != frames * every) throw std::runtime_error("the solver stopped early");
  if (saves && !ends_with(store, folder.path, solver->solution()))
    throw std::runtime_error("the last frame is not the solution");
  for (std::size_t i = 0; i < transfer::stage_names.size(); ++i)
    counters[transfer::stage_names.at(i)] = solver->times().seconds.at(i);
  return seconds;
}

double write_frames(bool plainly) {
  Scratch const folder;
  std::vector<double> frame(rows);
  std::iota(frame.begin(), frame.end(), 0.1);
  io::FrameStore store(folder.path, {"row", rows}, false, 0);
  std::ofstream file(folder.path / "plain");
  Stopwatch const clock;
  for (int i = 0; i < frames; ++i) {
    if (plainly) {
      file.write(reinterpret_cast<char const*>(frame.data()), rows * sizeof(double)).flush();
    } else {
      store.reserve(i + 1, 0);
      store.append(frame.data(), 1);
    }
  }
  plainly ? io::sync(folder.path / "plain") : store.sync();
  return clock.seconds();
}

void solve_write(benchmark::State& state, bool plainly) {
  for ([[maybe_unused]] auto const _ : state)
    state.SetIterationTime(write_frames(plainly) / frames);
}

void solve_stream(benchmark::State& state, bool saves, bool overlap) {
  int const every = static_cast<int>(state.range(0));
  for ([[maybe_unused]] auto const _ : state)
    state.SetIterationTime(stream_frames(every, saves, overlap, state.counters) / frames);
}

void per_frame(benchmark::internal::Benchmark* family) {
  family->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);
}

// The disk sets the pace, both are alike, and the solver does.
void intervals(benchmark::internal::Benchmark* family) {
  per_frame(family->ArgName("save_every")->Arg(1));
  transfer::device_shares_host_memory() ? family->Arg(4) : family->Arg(128)->Arg(256);
}

BENCHMARK_CAPTURE(solve_write, one_file, true)->Apply(per_frame);
BENCHMARK_CAPTURE(solve_write, segments, false)->Apply(per_frame);
BENCHMARK_CAPTURE(solve_stream, compute_alone, false, true)->Apply(intervals);
BENCHMARK_CAPTURE(solve_stream, plain_loop, true, false)->Apply(intervals);
BENCHMARK_CAPTURE(solve_stream, overlapped, true, true)->Apply(intervals);

}  // namespace
}  // namespace yoke::solve
