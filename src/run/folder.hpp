#pragma once

#include "yoke/run/workload.hpp"

namespace yoke::run {

constexpr int summary_format = 1;
constexpr int results_format = 1;

// The files that every run has.
namespace file {
constexpr char const* summary = "summary.json";
constexpr char const* deck = "deck.toml";
constexpr char const* history = "history.csv";
constexpr char const* results = "results.h5";
constexpr char const* checkpoint = "checkpoint.h5";
constexpr char const* report = "report.html";
inline std::vector<std::string> const all = {summary, checkpoint, results, report, history, deck};

constexpr char const* sweep = "sweep.csv";  // Only a sweep's folder has it.
}  // namespace file

// Reads summary.json. Throws InputError if it is missing, damaged or of a newer format.
Json read_summary(io::Path const& folder);

// Does the same, but returns null instead of throwing InputError.
Json try_read_summary(io::Path const& folder);

// Returns the workload's own files, as the summary lists them, followed by file::all.
std::vector<std::string> files_of_run(Json const& summary);

// Returns the text of report.html. A live one, of a run that is under way, reloads itself.
std::string render_report(Json const& summary, Findings const& findings, io::Table const& history,
                          std::string const& deck, bool is_live = false);

}  // namespace yoke::run
