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
}  // namespace file

// Throws InputError unless there is a sound summary in a format that this release reads.
Json read_summary(io::Path const& folder);

// The same, or null.
Json sound_summary(io::Path const& folder);

// The workload's own files, as a summary lists them.
std::vector<std::string> further_files(Json const& summary);

}  // namespace yoke::run
