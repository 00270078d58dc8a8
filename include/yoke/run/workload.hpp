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
  double fraction = 0;  // From 0 to 1, relative to the longest that the run can take.
  double work = 0;      // In `unit`, since the run began.
  std::string unit;
  std::string remark;
};

// Work that advances by restartable steps, which add rows to its history. With several ranks, every
// non-const call is collective, and all ranks must agree on step() and done() after it.
class Workload {
 public:
  virtual ~Workload() = default;

  // These report the state of the work. step() grows as advance() is called.
  [[nodiscard]] virtual io::Table const& history() const = 0;
  [[nodiscard]] virtual std::size_t step() const { return history().rows(); }
  [[nodiscard]] virtual bool done() const = 0;
  [[nodiscard]] virtual Progress progress() const = 0;

  // Returns whether the deck would have ended the run before the step that load() restored.
  [[nodiscard]] virtual bool overshot() const = 0;

  // Returns why the finished work counts as a failure, if it does. Its results are still written.
  [[nodiscard]] virtual std::string failure() const { return {}; }

  // Gives the folder for files that are written during the run. It is called after load() and
  // before advance(), and again after a save() if the files have been moved.
  virtual void use_folder(io::Path const& /*folder*/) {}

  // Does one step. If it throws Interrupted or Halted, the state must still be fit for save().
  virtual void advance() = 0;

  // Completes any work that advance() left in flight, which may add rows. It is called before every
  // save() and before finish().
  virtual void flush() {}

  // These write all state that a resume needs to a checkpoint, and restore it from one.
  virtual void save(io::Hdf5Writer& checkpoint) const = 0;
  virtual void load(io::Hdf5Reader const& checkpoint) = 0;

  // To checkpoint in the background, copy the state and return a function that saves the copy.
  // Another thread calls it while the work goes on, and ends before the next save() or snapshot().
  using Saver = std::function<void(io::Hdf5Writer&)>;
  [[nodiscard]] virtual Saver snapshot() const { return {}; }

  // Writes and returns the results; it is the last call. Apart from timings, they must depend only
  // on what save() stores, so that an extended run ends as an uninterrupted one does. It may amend
  // the history, and may throw Interrupted.
  virtual Findings finish(io::Hdf5Writer& arrays) = 0;

  // Adds plots, a scene or a better headline to the report of a run that is under way or has
  // stopped. Its files are written only at a stop. It is called between steps, on rank 0 alone, and
  // should take no longer than `seconds`.
  virtual void describe_progress(Findings& /*findings*/, double /*seconds*/) const {}

  // Only rank 0 calls save() and finish(). The other ranks call these, to join their collectives.
  virtual void assist_save() const {}
  virtual void assist_finish() {}
};

// How ranks divide a run. A checkpoint must not depend on their number.
struct Sharing {
  std::int64_t most_ranks = 1;
  std::string limit = {};  // Why any further ranks idle.
  double host_bytes = 0;   // The part of Plan::host_bytes that is divided and not replicated.
  double device_bytes = 0;
  double leader_bytes = 0;  // Extra host memory on rank 0.
  std::function<std::unique_ptr<Workload>(Ranks const&)> start = {};  // For two ranks or more.
};

// A validated deck, before anything is allocated.
struct Plan {
  double host_bytes = 0;
  double device_bytes = 0;
  std::string size_keys;  // The keys that the user should lower if that memory is not free.
  std::function<std::unique_ptr<Workload>()> start;
  // The error message if a required key is not set. It is not thrown, since `yoke init` sets none.
  std::string missing = {};
  Sharing sharing = {};

  // The workload's own output files. If a file of the user's has one of these names, the run is
  // refused at its start, and not only when it comes to write them.
  std::vector<std::string> files = {};
  std::vector<std::string> notes = {};     // On how the input was read, for the terminal.
  std::vector<std::string> warnings = {};  // For the terminal, the results and the report.
  int seeds = 1;                           // It uses so many, from the deck's seed up.

  // Sets both `start` and `sharing.start` from one factory.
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
