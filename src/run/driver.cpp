#include "yoke/run/driver.hpp"

#include <fmt/core.h>

#include <csignal>
#include <future>
#include <list>

#include "folder.hpp"
#include "progress_line.hpp"
#include "report.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/runtime.hpp"
#include "yoke/core/stop.hpp"
#include "yoke/core/stopwatch.hpp"
#include "yoke/core/threads.hpp"
#include "yoke/io/checkpoint.hpp"
#include "yoke/run/findings.hpp"
#include "yoke/run/job.hpp"
#include "yoke/run/provenance.hpp"
#include "yoke/transfer/device.hpp"

namespace yoke::run {
namespace {

void catch_signals() {
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
  if (std::signal(SIGHUP, request_stop) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // nohup
  std::signal(SIGXFSZ, SIG_IGN);  // A write past the size limit then fails like any other.
  std::signal(SIGPIPE, SIG_IGN);  // A run outlives whatever reads its progress.
}

void require_same_run(Job const& job, io::Deck earlier, WorkloadTypes const& types,
                      Folder const& folder) {
  earlier.read_keys_only();
  if (auto const conflict = job.deck.conflict_with(Job(std::move(earlier), types).deck)) {
    throw InputError(
        fmt::format("cannot resume {}: {}. Use another --out, or --force to start again",
                    folder.path.string(), *conflict));
  }
}

// One process's share of a run.
class Driver {
 public:
  Driver(Job const& job, Folder const& folder)
      : job_(job), folder_(folder), workload_(job.plan.start()) {}

  void load(io::Hdf5Reader const& checkpoint) {
    workload_->load(checkpoint);
    earlier_seconds_ = checkpoint.number("seconds");
    saved_step_ = resumed_from_ = step();
  }

  [[nodiscard]] bool finished_before() const {
    if (!workload_->done() || !exists(folder_.summary)) return false;
    try {
      return folder_.read_summary()["step"] == step();
    } catch (InputError const&) {
      return false;  // The checkpoint is sound, and gives the summary again.
    }
  }

  void run() {
    if (workload_->overshot()) {
      throw InputError(fmt::format(
          "cannot resume {}: it has reached step {}, and this deck ends the run before that",
          folder_.path.string(), step()));
    }
    workload_->use_folder(folder_.path);
    io::replace_text(folder_.history, workload_->history().csv());
    written_rows_ = workload_->history().rows();
    io::replace_text(folder_.deck, job_.deck.resolved());
    try {
      advance_to_end();
      save();
      publish();
    } catch (Interrupted const&) {
      save();
      say(fmt::format("Stopped at step {}. Go on with --resume.", step()));
      throw;
    } catch (Halted const& error) {
      say(fmt::format("Cannot go on: {}.", error.what()));
      save();
      throw Halted(
          fmt::format("stopped at step {}, after a checkpoint. Go on with --resume", step()));
    }
  }

  [[nodiscard]] std::string failure() const { return workload_->failure(); }

 private:
  [[nodiscard]] std::size_t step() const { return workload_->step(); }
  [[nodiscard]] double seconds() const {
    return earlier_seconds_ + job_.reading_seconds + clock_.seconds();
  }

  void advance_to_end() {
    ProgressLine line(workload_->progress());
    for (Stopwatch unsaved; !workload_->done();) {
      if (stop_signal() != 0) throw Interrupted();
      workload_->advance();
      write_new_rows();
      line.show(workload_->progress(), workload_->done());
      if (!still_saving() && unsaved.seconds() >= job_.checkpoint_seconds) {
        begin_saving();
        unsaved.lap();
      }
    }
  }

  void write_new_rows() {
    io::Table const& history = workload_->history();
    std::string text;
    for (; written_rows_ < history.rows(); ++written_rows_) text += history.csv_row(written_rows_);
    if (!text.empty()) io::append_text(folder_.history, text);
  }

  void write_checkpoint(double seconds, Workload::Saver const& saver) const {
    io::write_checkpoint(folder_.checkpoint, [&](io::Hdf5Writer& file) {
      file.note("deck", job_.deck.resolved());
      file.note("seconds", seconds);
      saver(file);
    });
  }

  void save() {
    if (saving_.valid()) saving_.get();
    workload_->settle();
    write_new_rows();
    if (saved_step_ == step()) return;
    write_checkpoint(seconds(), [&](io::Hdf5Writer& file) { workload_->save(file); });
    saved_step_ = step();
  }

  // Beside the work, if the workload allows it.
  void begin_saving() {
    Workload::Saver saver = workload_->set_aside();
    if (!saver) return save();
    saving_ = std::async(std::launch::async, &Driver::write_checkpoint, this, seconds(),
                         std::move(saver));
    saved_step_ = step();
  }

  // Throws if the last checkpoint has failed.
  bool still_saving() {
    if (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
      saving_.get();
    }
    return saving_.valid();
  }

  // Everything is drafted before anything is replaced, so a full disk leaves old results whole.
  void publish() {
    std::list<io::StagedFile> drafts;
    io::Hdf5Writer arrays(drafts.emplace_back(folder_.results).path());
    Findings const findings = workload_->finish(arrays);
    io::Table const& history = workload_->history();
    for (std::size_t i = 0; i < history.columns.size(); ++i) {
      auto const& [name, units] = history.columns[i];
      arrays.write({"history_" + name, {{history.columns[0].name, history.rows()}}, units},
                   history.column(i));
    }
    arrays.note("format", results_format);
    arrays.note("digest", findings.digest);
    arrays.close();

    Json const summary = summarise(findings);
    for (auto const& [name, text] : findings.files) {
      io::write_text(drafts.emplace_back(folder_.path / name).path(), text);
    }
    io::write_text(drafts.emplace_back(folder_.report).path(),
                   render_report(summary, findings, history, job_.deck.resolved()));
    io::write_text(drafts.emplace_back(folder_.summary).path(),
                   summary.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
    for (auto const& draft : drafts) draft.commit();
    fmt::print("{}", findings.listing);
    say(findings.headline);
    for (auto const& warning : findings.warnings) say("Warning: " + warning);
    if (!findings.refusal.empty()) {
      throw InputError(findings.refusal + "; the other results are in " + folder_.path.string());
    }
  }

  [[nodiscard]] Json summarise(Findings const& findings) const {
    Json results = findings.results;
    for (Phase const& phase : findings.phases) results[phase.name + "_seconds"] = phase.seconds;
    if (!findings.warnings.empty()) results["warnings"] = findings.warnings;
    Json origin = Json::object();
    for (auto const& [name, value] : provenance()) origin[name] = value;
    return {{"format", summary_format},
            {"workload", job_.workload},
            {"seed", job_.seed},
            {"backend", backend_name()},
            {"threads", host_threads()},
            {"ranks", 1},
            {"seconds", seconds()},
            {"step", step()},
            {"resumed_from", resumed_from_},
            {"digest", findings.digest},
            {"results", results},
            {"provenance", origin}};
  }

  Job const& job_;
  Folder const& folder_;
  Stopwatch clock_;  // Before the workload, whose set-up it counts.
  std::unique_ptr<Workload> workload_;
  double earlier_seconds_ = 0;
  std::size_t resumed_from_ = 0;
  std::size_t written_rows_ = 0;
  std::optional<std::size_t> saved_step_;
  std::future<void> saving_;  // After the workload, which it reads until it ends.
};

}  // namespace

void execute(io::Deck const& deck, WorkloadTypes const& types, io::Path const& folder_path,
             Existing existing) {
  catch_signals();
  Job const job(deck, types);
  if (auto const reason = transfer::missing_device()) throw std::runtime_error(*reason);
  Runtime const runtime;
  job.require_runnable();

  Folder const folder(folder_path);
  io::FolderLock const lock(folder.path);
  if (existing == Existing::refuse && folder.holds_run()) {
    throw InputError(folder.path.string() +
                     " already holds a run. Use --resume to go on with it, --force to replace it, "
                     "or another --out");
  }
  std::optional<io::Hdf5Reader> checkpoint;
  if (existing == Existing::resume && exists(folder.checkpoint)) {
    io::verify_checkpoint(folder.checkpoint);
    checkpoint.emplace(folder.checkpoint);
    require_same_run(job, {checkpoint->text("deck"), folder.checkpoint.string()}, types, folder);
  } else if (existing == Existing::resume && exists(folder.summary)) {
    require_same_run(job, io::Deck::from_file(folder.deck), types, folder);
  }

  Driver driver(job, folder);
  if (checkpoint) driver.load(*checkpoint);
  checkpoint.reset();
  if (existing == Existing::replace) folder.clear();
  if (driver.finished_before()) {
    say("This run has already finished.");
  } else {
    driver.run();
  }
  fmt::print("Report: {}\n", folder.report.string());
  if (std::string const failure = driver.failure(); !failure.empty())
    throw std::runtime_error(failure);
}

}  // namespace yoke::run
