#pragma once

#include <future>

#include "deadline.hpp"
#include "folder.hpp"
#include "yoke/run/job.hpp"

namespace yoke::run {

struct Setting {
  Job const& job;
  Folder folder;
  Ranks ranks;  // Those with a share. Only their leader writes.
  int launched_ranks;
  Deadline& deadline;
};

// Takes a workload to its end, with its checkpoints. Every rank with a share has one.
class Loop {
 public:
  explicit Loop(Setting const& setting);

  void load(io::Hdf5Reader const& checkpoint);
  [[nodiscard]] bool finished_before() const;
  void clear_folder();
  void run();
  void raise_refusal(Json const& summary) const;  // If that run met bad input.
  [[nodiscard]] std::string failure() const { return workload_->failure(); }

 private:
  [[nodiscard]] std::size_t step() const { return workload_->step(); }
  [[nodiscard]] double seconds() const;

  void advance_to_end();
  void write_new_rows();
  void write_checkpoint(double seconds, Workload::Saver const& saver) const;
  void save();
  void begin_saving();
  bool still_saving();
  void publish();
  void remove_replaced_files(Findings const& findings) const;
  [[nodiscard]] Json summarise(Findings const& findings) const;

  Setting const& setting_;
  Job const& job_ = setting_.job;
  Folder const& folder_ = setting_.folder;
  Ranks const& ranks_ = setting_.ranks;
  Stopwatch clock_;  // Before the workload, whose set-up it counts.
  std::unique_ptr<Workload> workload_;
  double earlier_seconds_ = 0;
  std::size_t resumed_from_ = 0;
  std::size_t written_rows_ = 0;
  std::optional<std::size_t> saved_step_;
  std::vector<io::Path> replaced_files_;
  Exchanges stepping_;        // Those of advance_to_end().
  std::future<void> saving_;  // After the workload, which it reads until it ends.
};

}  // namespace yoke::run
