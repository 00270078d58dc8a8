#pragma once

#include <future>

#include "deadline.hpp"
#include "folder_writer.hpp"
#include "job.hpp"
#include "progress_line.hpp"
#include "renewal.hpp"

namespace yoke::run {

struct RunContext {
  Job const& job;
  io::Path folder;
  FolderWriter* writer;  // Null except on rank 0, which alone writes.
  Ranks ranks;           // The ranks that have a share of the work.
  int launched_ranks;
  Deadline& deadline;
  Monitor const& monitor;
};

// Steps a workload to its end, writing checkpoints and results. Every working rank has one.
class Loop {
 public:
  explicit Loop(RunContext const& context);

  void load(io::Hdf5Reader const& checkpoint);
  [[nodiscard]] bool done() const { return workload_->done(); }

  // Returns the folder's summary if the loaded checkpoint is that of a finished run, or else null.
  [[nodiscard]] Json earlier_summary() const;

  // If it `replaces` another run, it writes only to the drafts folder until its first checkpoint.
  void run(bool replaces);

  // These find and regenerate the files that a finished run has lost.
  [[nodiscard]] std::vector<std::string> missing_files(Json const& summary) const;
  void write_again(std::vector<std::string> const& names, Json const& summary);

  void raise_refusal(Json const& summary) const;  // Throws if that run met bad input.
  [[nodiscard]] std::string failure() const { return workload_->failure(); }

 private:
  [[nodiscard]] std::size_t step() const { return workload_->step(); }
  [[nodiscard]] double seconds() const;
  [[nodiscard]] io::Path working_folder() const;
  [[nodiscard]] bool is_input(std::string const& name) const;

  void start();
  void advance_to_end();
  void write_new_rows();
  void write_checkpoint(io::Path const& path, double seconds, Workload::Saver const& saver) const;
  void save();
  void begin_saving();
  bool still_saving();
  bool stop();
  void commit_results();

  // These are in loop_results.cpp.
  Findings draft_arrays();
  void draft_texts(Findings const& findings, Json const& summary) const;
  void publish();
  void publish_stop();
  void renew_report(double seconds);
  [[nodiscard]] Findings findings_so_far(std::string const& state, double seconds) const;
  [[nodiscard]] Json summarise(Findings const& findings) const;

  RunContext const& context_;
  Job const& job_ = context_.job;
  io::Path const& folder_ = context_.folder;
  FolderWriter* const writer_ = context_.writer;
  Ranks const& ranks_ = context_.ranks;
  Stopwatch clock_;  // Declared before the workload, so that it times the set-up.
  std::unique_ptr<Workload> workload_;
  double earlier_seconds_ = 0;
  bool resumed_ = false;
  bool replacing_ = false;  // The folder still holds the run that this one replaces.
  std::size_t resumed_from_ = 0;
  std::size_t written_rows_ = 0;
  std::optional<std::size_t> saved_step_;
  std::optional<ProgressLine> line_;
  Renewal renewal_;
  bool report_failed_ = false;
  Exchanges stepping_;        // The communication up to the end of advance_to_end().
  std::future<void> saving_;  // Declared after the workload, which its thread reads.
};

}  // namespace yoke::run
