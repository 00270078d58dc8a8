#include "loop.hpp"

#include <fmt/core.h>

#include <csignal>
#include <list>

#include "progress_line.hpp"
#include "report.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/region.hpp"
#include "yoke/core/runtime.hpp"
#include "yoke/core/stop.hpp"
#include "yoke/core/threads.hpp"
#include "yoke/io/checkpoint.hpp"
#include "yoke/run/findings.hpp"
#include "yoke/run/provenance.hpp"

namespace yoke::run {

Loop::Loop(Setting const& setting) : setting_(setting) {
  Region const region("yoke::run::start");
  workload_ = ranks_.size() > 1 ? job_.plan.sharing.start(ranks_) : job_.plan.start();
}

void Loop::load(io::Hdf5Reader const& checkpoint) {
  Region const region("yoke::run::load");
  workload_->load(checkpoint);
  earlier_seconds_ = checkpoint.number("seconds");
  saved_step_ = resumed_from_ = step();
}

bool Loop::finished_before() const {
  if (!workload_->done() || !exists(folder_.summary)) return false;
  try {
    return folder_.read_summary()["step"] == step();
  } catch (InputError const&) {
    return false;  // The checkpoint is sound, and gives the summary again.
  }
}

void Loop::clear_folder() {
  replaced_files_ = folder_.further_files();
  folder_.clear();
}

// Only at the end, and not those that the deck names: a run may start from the one that it
// replaces.
void Loop::remove_replaced_files(Findings const& findings) const {
  std::string const deck = job_.deck.resolved();
  for (io::Path const& file : replaced_files_) {
    std::string const name = file.filename().string();
    if (findings.files.count(name) == 0 && deck.find(name) == std::string::npos &&
        is_regular_file(file))
      remove(file);
  }
}

void Loop::run() {
  if (workload_->overshot()) {
    throw InputError(fmt::format(
        "cannot resume {}: it has reached step {}, and this deck ends the run before that",
        folder_.path.string(), step()));
  }
  workload_->use_folder(folder_.path);
  if (ranks_.leads()) {
    io::replace_text(folder_.history, workload_->history().csv());
    written_rows_ = workload_->history().rows();
    io::replace_text(folder_.deck, job_.deck.resolved());
  }
  auto const tell = [&](std::string const& line) {
    if (ranks_.leads()) say(line);
  };
  try {
    ranks_.together([&] {
      advance_to_end();
      save();
      ranks_.leads() ? publish() : workload_->assist_finish();
    });
  } catch (Interrupted const&) {
    save();
    tell(fmt::format("Stopped at step {}{}. Go on with --resume.", step(),
                     stop_signal() == SIGALRM ? ", before the walltime ends" : ""));
    throw;
  } catch (Halted const& error) {
    tell(fmt::format("Cannot go on: {}.", error.what()));
    save();
    throw Halted(
        fmt::format("stopped at step {}, after a checkpoint. Go on with --resume", step()));
  }
}

double Loop::seconds() const { return earlier_seconds_ + job_.reading_seconds + clock_.seconds(); }

void Loop::advance_to_end() {
  ProgressLine line(workload_->progress());
  for (Stopwatch unsaved; !workload_->done();) {
    // A rank that is told to stop must not leave the others in the middle of a step.
    ranks_.together([] {
      if (stop_signal() != 0) throw Interrupted();
    });
    {
      Region const region("yoke::run::advance");
      workload_->advance();
    }
    write_new_rows();
    if (ranks_.leads()) line.show(workload_->progress(), workload_->done());
    if (!still_saving() && ranks_.each(unsaved.seconds())[0] >= job_.checkpoint_seconds) {
      begin_saving();
      unsaved.lap();
    }
  }
  stepping_ = ranks_.exchanges();
}

void Loop::write_new_rows() {
  if (!ranks_.leads()) return;
  io::Table const& history = workload_->history();
  std::string text;
  for (; written_rows_ < history.rows(); ++written_rows_) text += history.csv_row(written_rows_);
  if (!text.empty()) io::append_text(folder_.history, text);
}

void Loop::write_checkpoint(double seconds, Workload::Saver const& saver) const {
  Stopwatch const clock;
  io::write_checkpoint(folder_.checkpoint, [&](io::Hdf5Writer& file) {
    file.note("deck", job_.deck.resolved());
    file.note("seconds", seconds);
    saver(file);
  });
  setting_.deadline.allow_for(clock.seconds());
}

void Loop::save() {
  Region const region("yoke::run::checkpoint");
  if (saving_.valid()) saving_.get();
  workload_->settle();
  write_new_rows();
  if (saved_step_ == step()) return;
  ranks_.together([&] {
    if (!ranks_.leads()) return workload_->assist_save();
    write_checkpoint(seconds(), [&](io::Hdf5Writer& file) { workload_->save(file); });
  });
  saved_step_ = step();
}

// Beside the work, if the workload allows it. Exchanges are for the main thread alone.
void Loop::begin_saving() {
  Workload::Saver saver = ranks_.size() == 1 ? workload_->set_aside() : nullptr;
  if (!saver) return save();
  saving_ =
      std::async(std::launch::async, &Loop::write_checkpoint, this, seconds(), std::move(saver));
  saved_step_ = step();
}

// Throws if the last checkpoint has failed.
bool Loop::still_saving() {
  if (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    saving_.get();
  }
  return saving_.valid();
}

// Everything is drafted before anything is replaced, so a full disk leaves old results whole.
void Loop::publish() {
  Region const region("yoke::run::finish");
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
  region.next("yoke::run::report");
  for (auto const& [name, text] : findings.files) {
    io::write_text(drafts.emplace_back(folder_.path / name).path(), text);
  }
  io::write_text(drafts.emplace_back(folder_.report).path(),
                 render_report(summary, findings, history, job_.deck.resolved()));
  io::write_text(drafts.emplace_back(folder_.summary).path(),
                 summary.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  for (auto const& draft : drafts) draft.commit();
  remove_replaced_files(findings);
  fmt::print("{}", findings.listing);
  say(findings.headline);
  for (auto const& warning : findings.warnings) say("Warning: " + warning);
  raise_refusal(summary);
}

void Loop::raise_refusal(Json const& summary) const {
  std::string const refusal = summary.value("refusal", "");
  if (!refusal.empty())
    throw InputError(refusal + "; the other results are in " + folder_.path.string());
}

Json Loop::summarise(Findings const& findings) const {
  Json results = findings.results;
  for (Phase const& phase : findings.phases) results[phase.name + "_seconds"] = phase.seconds;
  if (!findings.warnings.empty()) results["warnings"] = findings.warnings;
  Json origin = Json::object();
  for (auto const& [name, value] : provenance()) origin[name] = value;
  Json summary = {{"format", summary_format},
                  {"workload", job_.workload},
                  {"seed", job_.seed},
                  {"backend", backend_name()},
                  {"threads", host_threads()},
                  {"ranks", setting_.launched_ranks},
                  {"seconds", seconds()},
                  {"step", step()},
                  {"resumed_from", resumed_from_},
                  {"digest", findings.digest},
                  {"results", results},
                  {"provenance", origin}};
  if (!findings.refusal.empty()) summary["refusal"] = findings.refusal;
  summary["files"] = Json::array();
  for (auto const& file : findings.files) summary["files"].push_back(file.first);
  if (setting_.launched_ranks > 1) {
    summary["sharing"] = {{"working_ranks", ranks_.size()},
                          {"exchanges", stepping_.count},
                          {"bytes", stepping_.bytes},
                          {"waiting_seconds", stepping_.waiting_seconds},
                          {"moving_seconds", stepping_.moving_seconds}};
  }
  return summary;
}

}  // namespace yoke::run
