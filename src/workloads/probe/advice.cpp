#include <fmt/format.h>

#include <algorithm>

#include "io/text.hpp"
#include "results.hpp"

namespace yoke::probe {
namespace {

using Advice = std::vector<std::string>;

// Returns the measured readings of one task and way, in order of increasing size.
Readings of_way(Readings const& readings, std::string const& task, std::string const& way) {
  Readings found;
  std::copy_if(readings.begin(), readings.end(), std::back_inserter(found),
               [&](Reading const& one) {
                 return one.measured() && one.what.task == task && one.what.way == way;
               });
  return found;
}

void on_transfers(Readings const& readings, char const* task, Advice& advice) {
  Readings const pinned = of_way(readings, task, "pinned");
  if (pinned.empty()) return;
  Reading const* const smallest = fastest(readings, task, pinned.front().what.size);
  Reading const* const largest = fastest(readings, task, pinned.back().what.size);
  advice.push_back(fmt::format(
      "Going {}, {} memory is fastest for 4 bytes ({:.1f} us) and {} memory for large arrays "
      "({:.1f} GB/s, where pageable gives {:.1f}).",
      task, smallest->what.way, 1e6 * smallest->median, largest->what.way, largest->rate() / 1e9,
      of_way(readings, task, "pageable").back().rate() / 1e9));
}

void on_trips(Readings const& readings, char const* task, Advice& advice) {
  Reading const* const best = fastest(readings, task);
  if (best == nullptr) return;
  auto const keys = io::split(best->what.way, ",");
  advice.push_back(fmt::format(
      R"(For {}, the shortest round trip ({:.1f} us) is by evolve.transfer = "{}" and evolve.launch = "{}".)",
      task, 1e6 * best->median, keys.at(0), io::trim(keys.at(1))));
}

void on_launches(Readings const& readings, Advice& advice) {
  for (char const* const way : {"waited for", "queued", "in a graph"}) {
    Readings const all = of_way(readings, tasks::launch, way);
    if (all.empty()) continue;
    auto const length = knee(readings, way);
    advice.push_back(
        fmt::format("Launches {} {} kernels of {} us.", way,
                    length ? "cost under a tenth from" : "still cost over a tenth with",
                    length.value_or(all.back().what.size)));
  }
}

void on_sums(Readings const& readings, Advice& advice) {
  Reading const* const copied = fastest(readings, tasks::copied_sums);
  if (copied == nullptr) return;
  double const host = fastest(readings, tasks::host_sums)->median;
  advice.push_back(fmt::format(
      "Small sums run at {:.2g} times the host's speed on data that stays on the device, and at "
      "{:.2g} times if it is copied.",
      host / fastest(readings, tasks::sums)->median, host / copied->median));
}

void on_ways(Readings const& readings, char const* task, Advice& advice) {
  Reading const* const best = fastest(readings, task);
  if (best == nullptr) return;
  Reading const* worst = best;
  for (Reading const& reading : readings) {
    if (reading.what.task == task && reading.median > worst->median) worst = &reading;
  }
  if (worst->low <= best->high || worst->median < 1.05 * best->median) {
    advice.push_back(fmt::format("For \"{}\", the way makes no clear difference.", task));
    return;
  }
  advice.push_back(fmt::format(R"(For "{}", choose "{}": {:.1f} times as fast as "{}".)", task,
                               best->what.way, worst->median / best->median, worst->what.way));
}

}  // namespace

std::optional<double> knee(Readings const& readings, std::string const& way) {
  std::optional<double> length;
  for (Reading const& reading : of_way(readings, tasks::launch, way)) {
    if (reading.rate() < 0.9) {
      length.reset();
    } else if (!length) {
      length = reading.what.size;
    }
  }
  return length;
}

std::vector<std::string> advise(Readings const& readings) {
  Advice advice;
  if (rate_of(Ceiling::link, readings) == 0)
    advice.emplace_back("This build uses no device: evolve.transfer and evolve.launch do nothing.");
  for (char const* const task : {tasks::to_device, tasks::to_host})
    on_transfers(readings, task, advice);
  on_launches(readings, advice);
  on_sums(readings, advice);
  for (char const* const task :
       {tasks::split_trip, tasks::pipeline, tasks::square_products, tasks::oblong_products,
        tasks::whole_array, tasks::small_gather, tasks::large_gather, tasks::loops, tasks::counting,
        tasks::compaction})
    on_ways(readings, task, advice);
  for (char const* const task : {tasks::small_trip, tasks::large_trip})
    on_trips(readings, task, advice);
  return advice;
}

}  // namespace yoke::probe
