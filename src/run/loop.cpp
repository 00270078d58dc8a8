#include "loop.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "core/runtime.hpp"
#include "folder.hpp"
#include "io/checkpoint.hpp"

namespace yoke::run {

Loop::Loop(RunContext const& context) : context_(context) {
  Region const region("yoke::run::start");
  workload_ = ranks_.size() > 1 ? job_.plan.sharing.start(ranks_) : job_.plan.start();
}

void Loop::load(io::Hdf5Reader const& checkpoint) {
  Region const region("yoke::run::load");
  workload_->load(checkpoint);
  earlier_seconds_ = checkpoint.number("seconds");
  saved_step_ = resumed_from_ = step();
  resumed_ = true;
  if (workload_->overshot()) {
    throw InputError(fmt::format(
        "cannot resume {}: it has reached step {}, and this deck ends the run before that",
        folder_.string(), step()));
  }
}

Json Loop::earlier_summary() const {
  Json summary = try_read_summary(folder_);
  return resumed_ && done() && summary["step"] == step() ? summary : Json();
}

void Loop::run(bool replaces) {
  replacing_ = replaces;
  auto const tell = [&](std::string const& line) {
    if (ranks_.leads()) say(line);
  };
  std::string const unchanged = fmt::format("The earlier results in {} stay", folder_.string());
  try {
    try {
      ranks_.together([&] {
        start();
        advance_to_end();
        save();
        ranks_.leads() ? publish() : workload_->assist_finish();
      });
    } catch (Interrupted const& request) {
      line_.reset();
      bool const kept = stop();
      tell(fmt::format("Stopped at step {}{}. {}.", step(),
                       request.signal == SIGALRM ? ", before the walltime ends" : "",
                       kept ? "Go on with --resume" : unchanged));
      throw;
    } catch (Halted const& error) {
      line_.reset();
      tell(fmt::format("Cannot go on: {}.", error.what()));
      bool const kept = !replacing_ && stop();
      std::throw_with_nested(Halted(
          fmt::format("stopped at step {}{}", step(),
                      kept ? ", after a checkpoint. Go on with --resume" : ". " + unchanged)));
    }
  } catch (...) {
    // If extending a finished run fails, as on a full disk, its earlier results are restored.
    if (saving_.valid()) saving_.wait();
    if (writer_ != nullptr) writer_->undo();
    throw;
  }
}

double Loop::seconds() const { return earlier_seconds_ + job_.reading_seconds + clock_.seconds(); }

io::Path Loop::working_folder() const {
  return replacing_ && writer_ != nullptr ? writer_->drafts() : folder_;
}

// A run may read what the one before it wrote, and needs that again at a resume.
bool Loop::is_input(std::string const& name) const {
  auto const& inputs = job_.deck.named_files();
  std::error_code missing;
  return exists(folder_ / name) &&
         std::any_of(inputs.begin(), inputs.end(), [&](io::Path const& input) {
           return equivalent(input, folder_ / name, missing);
         });
}

void Loop::start() {
  workload_->use_folder(working_folder());
  if (!ranks_.leads()) return;
  io::write_text(writer_->drafts() / file::history, workload_->history().csv());
  written_rows_ = workload_->history().rows();
  io::write_text(writer_->drafts() / file::deck, job_.deck.resolved());
  if (replacing_) return;
  if (!resumed_) return writer_->commit([&](std::string const& name) { return is_input(name); });
  if (!writer_->owns(file::summary))
    return writer_->commit([](std::string const& name) { return name != file::summary; });
  // These go now, so that even a killed extension does not pass for a finished run.
  writer_->commit_undoably(
      [](std::string const& name) { return name != file::summary && name != file::report; });
}

void Loop::advance_to_end() {
  line_.emplace(workload_->progress(), context_.monitor.on_progress);
  for (Stopwatch unsaved; !workload_->done();) {
    // A rank that is told to stop must not leave the others in the middle of a step.
    ranks_.together([&] {
      if (ranks_.leads()) writer_->require_lock();
      throw_if_stopped();
    });
    {
      Region const region("yoke::run::advance");
      workload_->advance();
    }
    if (step() > resumed_from_) context_.deadline.saw_progress = true;
    write_new_rows();
    if (ranks_.leads()) line_->show(workload_->progress());
    if (!still_saving() && ranks_.allgather(unsaved.seconds())[0] >= job_.checkpoint_seconds) {
      begin_saving();
      unsaved.lap();
    }
    // The thread that saves reads the manifest, and the last step has a report of its own.
    if (ranks_.leads() && !replacing_ && !saving_.valid() && !workload_->done())
      renewal_.offer([&](double seconds) { renew_report(seconds); });
  }
  stepping_ = ranks_.exchanges();
}

void Loop::write_new_rows() {
  if (!ranks_.leads()) return;
  writer_->require_lock();
  io::Table const& history = workload_->history();
  std::string text;
  for (; written_rows_ < history.rows(); ++written_rows_) text += history.csv_row(written_rows_);
  if (!text.empty()) io::append_text(working_folder() / file::history, text);
}

void Loop::write_checkpoint(io::Path const& path, double seconds,
                            Workload::Saver const& saver) const {
  Stopwatch const clock;
  writer_->require_lock();
  if (!replacing_) writer_->require_writable({file::checkpoint});
  io::write_checkpoint(path, [&](io::Hdf5Writer& file) {
    file.note("deck", job_.deck.resolved());
    file.note("seconds", seconds);
    saver(file);
    writer_->require_lock();
  });
  context_.deadline.allow_for(clock.seconds());
}

void Loop::save() {
  Region const region("yoke::run::checkpoint");
  if (saving_.valid()) saving_.get();
  workload_->flush();
  write_new_rows();
  if (saved_step_ == step()) return;
  ranks_.together([&] {
    if (!ranks_.leads()) return workload_->assist_save();
    write_checkpoint(working_folder() / file::checkpoint, seconds(),
                     [&](io::Hdf5Writer& file) { workload_->save(file); });
  });
  saved_step_ = step();
}

// Checkpoints in the background if the workload allows it. With several ranks it cannot, since only
// the main thread may call collectives.
void Loop::begin_saving() {
  if (replacing_) {
    save();
    ranks_.together([&] { commit_results(); });
    return workload_->use_folder(folder_);
  }
  Workload::Saver saver = ranks_.size() == 1 ? workload_->snapshot() : nullptr;
  if (!saver) return save();
  saving_ = std::async(std::launch::async, &Loop::write_checkpoint, this,
                       folder_ / file::checkpoint, seconds(), std::move(saver));
  saved_step_ = step();
}

// Throws if the last checkpoint has failed.
bool Loop::still_saving() {
  if (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    saving_.get();
  }
  return saving_.valid();
}

// Checkpoints and reports a stop. Returns false if no step was made, and earlier results stay.
bool Loop::stop() {
  save();
  bool kept = step() > resumed_from_ || !replacing_;
  ranks_.together([&] {
    if (!ranks_.leads() || !kept) return;
    kept = step() > resumed_from_ || !writer_->undo();
    if (kept) publish_stop();
  });
  return kept;
}

// The drafts take the place of all earlier results.
void Loop::commit_results() {
  if (ranks_.leads()) {
    writer_->commit([&](std::string const& name) {
      bool const is_state = name == file::checkpoint || name == file::deck ||
                            name == file::history || io::Path(name).has_parent_path();
      return (is_state && !replacing_) || is_input(name);
    });
  }
  replacing_ = false;
}

}  // namespace yoke::run
