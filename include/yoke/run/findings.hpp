#pragma once

#include <nlohmann/json.hpp>

#include "yoke/run/workload.hpp"

namespace yoke::run {

// Columns of the history, drawn against another.
struct Plot {
  std::string title;
  std::string x;
  std::vector<std::string> series;
  std::string band = {};  // The column that holds the half-width of a band about the first.
};

struct Phase {
  std::string name;
  double seconds;
};

// What a finished workload has to show.
struct Findings {
  std::string digest;    // Of the results, and of no timing.
  std::string headline;  // One line, for the terminal and the top of the report.
  Json results = Json::object();
  std::vector<Phase> phases;                    // Also listed in the results, as NAME_seconds.
  std::map<std::string, io::TextSource> files;  // Further files for the run's folder, by name.
  std::vector<std::string> warnings;  // For the terminal, the results and the top of the report.
  std::string refusal;  // If some input was bad: the run ends so, once all its files are written.
  std::vector<Plot> plots;

  // The report runs this JavaScript, which finds what `scene` gives as run.scene and may call
  // section().
  std::string script;
  std::function<Json()> scene;  // Called with the clock stopped, while the workload still exists.

  std::string listing;  // For standard output.
};

}  // namespace yoke::run
