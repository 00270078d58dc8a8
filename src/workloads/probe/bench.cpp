#include "bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "transfer/device.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/core/stop.hpp"

namespace yoke::probe {
namespace {

constexpr double sample_seconds = 1e-3;  // Much longer than reading the clock takes.
constexpr double budget_seconds = 0.3;
constexpr int least_samples = 3;

// Returns the seconds per run in each sample, sorted in ascending order.
std::vector<double> take_samples(std::function<void()> const& run, int most) {
  run();  // The first run loads the kernel and faults the pages in.
  int runs = 0;
  for (Stopwatch const warming; warming.seconds() < sample_seconds; ++runs) run();
  std::vector<double> samples;
  Stopwatch const spent;
  for (int i = 0; i < most && (i < least_samples || spent.seconds() < budget_seconds); ++i) {
    throw_if_stopped();
    Stopwatch const clock;
    for (int done = 0; done < runs; ++done) run();
    samples.push_back(clock.seconds() / runs);
  }
  std::sort(samples.begin(), samples.end());
  return samples;
}

}  // namespace

Reading const* fastest(Readings const& readings, std::string const& task, double size) {
  Reading const* best = nullptr;
  for (Reading const& reading : readings) {
    if (!reading.measured() || reading.what.task != task) continue;
    if (size != 0 && reading.what.size != size) continue;
    if (best == nullptr || reading.median < best->median) best = &reading;
  }
  return best;
}

double rate_of(Ceiling ceiling, Readings const& readings) {
  double rate = ceiling == Ceiling::kernel ? 1 : 0;
  for (Reading const& reading : readings) {
    if (reading.section == sections[0].name && reading.what.ceiling == ceiling &&
        reading.measured())
      rate = std::max(rate, reading.rate());
  }
  return rate;
}

bool Bench::has_device_for(Case const& what) {
  if (transfer::device_shares_host_memory()) readings.push_back({section_, what});
  return !transfer::device_shares_host_memory();
}

void Bench::measure(Case const& what, std::function<void()> const& run,
                    std::function<bool()> const& right) {
  std::vector<double> const samples = take_samples(run, config.samples);
  if (!right()) {
    throw std::runtime_error(fmt::format("the probe \"{}, {}\" gave a wrong result on this machine",
                                         what.task, what.way));
  }
  std::size_t const last = samples.size() - 1;
  readings.push_back(
      {section_, what, samples[last / 2], samples[last / 4], samples[last - last / 4]});
}

void Bench::divide_last(double count) {
  Reading& last = readings.back();
  for (double* const seconds : {&last.median, &last.low, &last.high}) *seconds /= count;
}

}  // namespace yoke::probe
