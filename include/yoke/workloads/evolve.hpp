#pragma once

#include <iosfwd>

#include "yoke/io/lines.hpp"
#include "yoke/neural/policy.hpp"
#include "yoke/physics/task.hpp"
#include "yoke/run/workload.hpp"

// Evolution of controllers: networks and search on the device, physics on host threads.
namespace yoke::evolve {

run::Plan plan(io::Deck& deck, std::uint64_t seed);

// The same for a task of the caller's. The deck has no tables `task` and `vary`.
run::Plan plan_task(io::Deck& deck, std::uint64_t seed, std::shared_ptr<physics::Task const> task);

// An SVG picture of a deck's creature.
std::string drawing(io::Deck deck, std::uint64_t seed);

// The newest. Only a policy whose outputs have units of their own is written in it.
constexpr int policy_format = 2;

// The text of policy.json. It reads back to the bit.
std::string policy_text(neural::Policy const& policy);

// Throws InputError unless the file is a sound policy in a format that this release reads.
neural::Policy read_policy(io::Path const& path);

// A C header that gives the policy's actions to the bit. Its identifiers start with `name`.
std::string policy_header(neural::Policy const& policy, std::string const& name);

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
DriveReport drive(std::vector<neural::Policy> policies, io::ByteSource observations,
                  std::ostream& actions, std::ostream& complaints, DriveOptions const& options);

// The same for one policy, with the default options.
void drive(neural::Policy policy, std::istream& observations, std::ostream& actions);

struct Evaluation {
  std::string change;  // Of the deck: assignments, parted by semicolons.
  int episodes = 0;
  double mean = 0;
  double band = 0;  // Half of the mean's 95% confidence interval.
  double fall_rate = 0;
  int broken = 0;
  bool identical = false;                  // Its episodes are all the same one.
  std::vector<std::string> warnings = {};  // On the task's files.
};

// Plays the deck's test episodes on the host: as it stands, and then with each of the changes.
// Without any, it tries noise, delay and, for a creature, other masses, friction and solvers.
std::vector<Evaluation> evaluate(neural::Policy const& policy, io::Deck const& deck,
                                 std::vector<std::string> changes);

}  // namespace yoke::evolve
