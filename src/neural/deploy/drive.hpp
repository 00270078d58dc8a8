#pragma once

#include <iosfwd>

#include "io/lines.hpp"
#include "yoke/neural/policy.hpp"

namespace yoke::neural {

struct DriveOptions {
  std::vector<std::string> columns;  // Names, or numbers from 1. If empty, the policy's names.
  io::Path record;                   // A new file in which to log the observations.
  bool hold = false;                 // Whether a bad line repeats the last action, or throws.
  double deadline_microseconds = 1000;
  bool joins_midway = false;  // The first line may be truncated, so it counts only as a header.
};

// A step's latency runs from receiving its line to flushing its actions.
struct DriveReport {
  std::int64_t steps = 0;
  std::int64_t broken = 0;
  std::int64_t missed = 0;
  double median_microseconds = 0;  // These two are rounded up, by 3% at most.
  double p99_microseconds = 0;
  bool interrupted = false;
};

// Answers each line of observations with a flushed line of the policies' mean actions, until the
// input ends or a stop is requested. A bad line throws InputError, or with `hold` is reported.
DriveReport drive(std::vector<Policy> policies, io::ByteSource observations, std::ostream& actions,
                  std::ostream& complaints, DriveOptions const& options);

}  // namespace yoke::neural
