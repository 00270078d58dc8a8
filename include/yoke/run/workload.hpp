#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "yoke/io/deck.hpp"
#include "yoke/io/hdf5.hpp"
#include "yoke/io/table.hpp"
#include "yoke/run/ranks.hpp"

namespace yoke::run {

using Json = nlohmann::ordered_json;
struct Findings;

struct Progress {
  double fraction = 0;  // Of the longest that the run can take.
  double work = 0;      // In `unit`, since the run began.
  std::string unit;
  std::string remark;
};

// Work that advances by restartable steps, which add rows to its history. On several ranks, all
// make each call that is not const, and agree on step() and done() after it.
class Workload {
 public:
  virtual ~Workload() = default;

  [[nodiscard]] virtual io::Table const& history() const = 0;
  [[nodiscard]] virtual std::size_t step() const {
    return history().rows();
  }  // Grows at advance().
  [[nodiscard]] virtual bool done() const = 0;
  [[nodiscard]] virtual Progress progress() const = 0;

  // Whether the deck would have ended the run before the step that was loaded.
  [[nodiscard]] virtual bool overshot() const = 0;

  // Why the finished work counts as a failure, if it does. Its results are written all the same.
  [[nodiscard]] virtual std::string failure() const { return {}; }

  // For files that are written as the work goes on. It comes after load() and before advance(), and
  // again after a save() if the files have been moved.
  virtual void use_folder(io::Path const& /*folder*/) {}

  // May throw Interrupted or Halted, and can then still be saved.
  virtual void advance() = 0;

  // Finishes what advance() has left under way, which may add rows. It comes before every save()
  // and before finish().
  virtual void flush() {}

  virtual void save(io::Hdf5Writer& checkpoint) const = 0;
  virtual void load(io::Hdf5Reader const& checkpoint) = 0;

  // A workload that can set a copy of its state aside returns what saves that copy. Another thread
  // calls it while the work goes on, and has finished before the next save() or snapshot().
  using Saver = std::function<void(io::Hdf5Writer&)>;
  [[nodiscard]] virtual Saver snapshot() const { return {}; }

  // The last call. Its findings depend on nothing but what save() stores, timings aside, so that
  // an extended run ends as a straight one does. It may amend the history. May throw Interrupted.
  virtual Findings finish(io::Hdf5Writer& arrays) = 0;

  // Adds what a stopped run has to show: files, plots or a better headline. It comes after save(),
  // on the leading rank alone, and must be quick.
  virtual void describe_stop(Findings& /*findings*/) const {}

  // Only the leading rank writes. The others call these in place of save() and finish().
  virtual void assist_save() const {}
  virtual void assist_finish() {}
};

// How ranks divide a run. A checkpoint must not depend on their number.
struct Sharing {
  std::int64_t most_ranks = 1;
  std::string limit = {};  // Why any further ranks idle.
  double host_bytes = 0;   // The part of the plan's that is divided. The rest is on every rank.
  double device_bytes = 0;
  double leader_bytes = 0;                                            // On its host, beyond that.
  std::function<std::unique_ptr<Workload>(Ranks const&)> start = {};  // For two ranks or more.
};

// A validated deck, before anything is allocated.
struct Plan {
  double host_bytes = 0;
  double device_bytes = 0;
  std::string size_keys;  // What to lower if those are too many.
  std::function<std::unique_ptr<Workload>()> start;
  std::string missing =
      {};  // The complaint, if a key with no default is not set. `init` has none set.
  Sharing sharing = {};

  // The further files that it writes. If one of the user's is in their way, the run is refused
  // before its work, and not only when it comes to write them.
  std::vector<std::string> files = {};
  std::vector<std::string> notes = {};     // On how the input was read, for the terminal.
  std::vector<std::string> warnings = {};  // For the terminal, the results and the report.

  // Sets both ways to start.
  void start_with(std::function<std::unique_ptr<Workload>(Ranks const&)> const& make) {
    start = [make] { return make({}); };
    sharing.start = make;
  }
};

struct WorkloadType {
  std::string name;

  // Reads the workload's keys, refuses unknown ones, and then checks them against each other.
  std::function<Plan(io::Deck& deck, std::uint64_t seed)> plan;
};

using WorkloadTypes = std::vector<WorkloadType>;

}  // namespace yoke::run
