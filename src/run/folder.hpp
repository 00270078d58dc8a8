#pragma once

#include "yoke/run/workload.hpp"

namespace yoke::run {

constexpr int summary_format = 1;
constexpr int results_format = 1;

// The files that every run has.
struct Folder {
  explicit Folder(io::Path const& where)
      : path(where),
        summary(where / "summary.json"),
        deck(where / "deck.toml"),
        history(where / "history.csv"),
        results(where / "results.h5"),
        checkpoint(where / "checkpoint.h5"),
        report(where / "report.html") {}

  [[nodiscard]] bool holds_run() const;

  // Removes the run's files, but for its further ones.
  void clear() const;

  // The workload's own files, if the folder holds a finished run.
  [[nodiscard]] std::vector<io::Path> further_files() const;

  // Throws InputError unless there is a sound summary in a format that this release reads.
  [[nodiscard]] Json read_summary() const;

  io::Path path, summary, deck, history, results, checkpoint, report;
};

}  // namespace yoke::run
