#pragma once

#include <iosfwd>

#include "io/lines.hpp"
#include "yoke/neural/policy.hpp"

namespace yoke::neural {

struct DriveOptions {
  std::vector<std::string> columns;  // Names, or numbers from 1. None: the policy's own names.
  io::Path record;                   // A new file, for what the policies saw.
  bool hold = false;                 // A broken line repeats the last action, and stops nothing.
  double deadline_microseconds = 1000;
  bool joins_midway =
      false;  // The first line may lack its beginning, so only a header counts there.
};

// A step lasts from having its line to having flushed its actions.
struct DriveReport {
  std::int64_t steps = 0;
  std::int64_t broken = 0;
  std::int64_t missed = 0;
  double median_microseconds = 0;  // These two are rounded up, by 3% at most.
  double p99_microseconds = 0;
  bool interrupted = false;
};

// Answers each line of observations with a flushed line of the policies' mean actions, until the
// input ends or a stop is requested. At a broken line it throws InputError, or writes a complaint.
DriveReport drive(std::vector<Policy> policies, io::ByteSource observations, std::ostream& actions,
                  std::ostream& complaints, DriveOptions const& options);

}  // namespace yoke::neural
