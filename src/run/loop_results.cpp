// What a run writes of its results: as it goes, when it stops and when it ends.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/runtime.hpp"
#include "core/threads.hpp"
#include "folder.hpp"
#include "job.hpp"
#include "loop.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::run {

Findings Loop::draft_arrays() {
  io::Hdf5Writer arrays(writer_->drafts() / file::results);
  Findings findings = workload_->finish(arrays);
  io::Table const& history = workload_->history();
  for (std::size_t i = 0; i < history.columns.size(); ++i) {
    auto const& [name, units] = history.columns[i];
    arrays.write({"history_" + name, {{history.columns[0].name, history.rows()}}, units},
                 history.column(i));
  }
  arrays.note("format", results_format);
  arrays.note("digest", findings.digest);
  arrays.close();
  return findings;
}

void Loop::draft_texts(Findings const& findings, Json const& summary) const {
  io::Path const drafts = writer_->drafts();
  io::Table const& history = workload_->history();
  for (auto const& [name, text] : findings.files) io::write_text(drafts / name, text);
  io::write_text(drafts / file::history, history.csv());
  io::write_text(drafts / file::report,
                 render_report(summary, findings, history, job_.deck.resolved()));
}

// Everything is drafted before anything is replaced, so a full disk leaves old results whole.
void Loop::publish() {
  Region const region("yoke::run::finish");
  line_->stop_clock();
  Findings const findings = draft_arrays();
  Json const summary = summarise(findings);
  line_->finish(workload_->progress());
  line_.reset();
  region.next("yoke::run::report");
  draft_texts(findings, summary);
  io::write_text(writer_->drafts() / file::summary,
                 summary.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  commit_results();
  print(findings.listing);
  say(findings.headline);
  for (auto const& warning : findings.warnings) say("Warning: " + warning);
  raise_refusal(summary);
}

Findings Loop::findings_so_far(std::string const& state, double seconds) const {
  Findings findings;
  findings.headline = workload_->progress().remark + '.';
  workload_->describe_progress(findings, seconds);
  findings.headline = fmt::format("{} So far: {}", state, findings.headline);
  io::Table const& history = workload_->history();
  constexpr std::size_t most_plots = 4;
  if (findings.plots.empty()) {
    for (std::size_t i = 1; i < std::min(history.columns.size(), most_plots + 1); ++i) {
      std::string const& name = history.columns[i].name;
      findings.plots.push_back({name, history.columns[0].name, {name}});
    }
  }
  if (history.rows() == 0) findings.plots.clear();
  return findings;
}

void Loop::renew_report(double seconds) try {
  Region const region("yoke::run::report");
  Findings const findings = findings_so_far(fmt::format("Running, at step {}.", step()), seconds);
  writer_->renew(file::report, render_report(summarise(findings), findings, workload_->history(),
                                             job_.deck.resolved(), true));
} catch (std::runtime_error const& error) {
  // The work is worth more than a view of it. What would harm the work shows at its next write.
  if (!std::exchange(report_failed_, true))
    say(fmt::format("Warning: the report is not renewed: {}", error.what()));
}

void Loop::publish_stop() {
  remove(writer_->drafts() / file::results);  // If the stop came in the middle of finish().
  constexpr double seconds = 0.2;
  Findings const findings =
      findings_so_far(fmt::format("Stopped at step {}, and not finished.", step()), seconds);
  draft_texts(findings, summarise(findings));
  commit_results();
}

std::vector<std::string> Loop::missing_files(Json const& summary) const {
  std::vector<std::string> names = files_of_run(summary);
  names.erase(
      std::remove_if(names.begin(), names.end(),
                     [&](auto const& name) { return exists(symlink_status(folder_ / name)); }),
      names.end());
  return names;
}

void Loop::write_again(std::vector<std::string> const& names, Json const& summary) {
  workload_->use_folder(folder_);
  if (!ranks_.leads()) return workload_->assist_finish();
  Findings const findings = draft_arrays();
  if (summary["digest"] != findings.digest) {
    throw InputError(fmt::format(
        "cannot write {} again: here the checkpoint gives other results than {} has. To get all of "
        "them anew, move that file away",
        fmt::join(names, ", "), (folder_ / file::summary).string()));
  }
  io::Path const drafts = writer_->drafts();
  draft_texts(findings, summary);
  io::write_text(drafts / file::deck, job_.deck.resolved());
  std::filesystem::directory_iterator const entries(drafts);
  std::vector<std::string> written;
  for (io::Path const& draft : std::vector<io::Path>(begin(entries), end(entries))) {
    if (std::count(names.begin(), names.end(), draft.filename()) == 0) {
      remove(draft);
    } else {
      written.push_back(draft.filename().string());
    }
  }
  writer_->commit([](std::string const& /*name*/) { return true; });
  std::sort(written.begin(), written.end());
  if (!written.empty()) say(fmt::format("Wrote again: {}.", fmt::join(written, ", ")));
}

void Loop::raise_refusal(Json const& summary) const {
  if (summary.contains("refusal") && summary["refusal"].is_string()) {
    throw InputError(summary["refusal"].get<std::string>() + "; the other results are in " +
                     folder_.string());
  }
}

Json Loop::summarise(Findings const& findings) const {
  Json results = findings.results;
  for (Phase const& phase : findings.phases) results[phase.name + "_seconds"] = phase.seconds;
  for (auto const* const warnings : {&findings.warnings, &job_.plan.warnings}) {
    for (std::string const& warning : *warnings) results["warnings"].push_back(warning);
  }
  Json origin = Json::object();
  for (auto const& [name, value] : provenance()) origin[name] = value;
  Json summary = {{"format", summary_format},
                  {"workload", job_.workload},
                  {"seed", job_.seed},
                  {"backend", backend_name()},
                  {"threads", host_threads()},
                  {"ranks", context_.launched_ranks},
                  {"seconds", seconds()},
                  {"live_report_seconds", renewal_.seconds_spent()},
                  {"step", step()},
                  {"resumed_from", resumed_from_},
                  {"digest", findings.digest},
                  {"results", results},
                  {"provenance", origin}};
  if (!findings.refusal.empty()) summary["refusal"] = findings.refusal;
  summary["files"] = Json::array();
  for (auto const& file : findings.files) summary["files"].push_back(file.first);
  if (context_.launched_ranks > 1) {
    summary["sharing"] = {{"working_ranks", ranks_.size()},
                          {"exchanges", stepping_.count},
                          {"bytes", stepping_.bytes},
                          {"waiting_seconds", stepping_.waiting_seconds},
                          {"moving_seconds", stepping_.moving_seconds}};
  }
  return summary;
}

}  // namespace yoke::run
