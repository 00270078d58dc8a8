#pragma once

#include <nlohmann/json.hpp>

#include "yoke/run/workload.hpp"

namespace yoke::run {

// A plot of the history's columns `series` against its column `x`.
struct Plot {
  std::string title;
  std::string x;
  std::vector<std::string> series;
  std::string band = {};  // A column with the half-width of an error band around series[0].
};

struct Phase {
  std::string name;
  double seconds;
};

// The results that a workload hands to the driver.
struct Findings {
  std::string digest;    // A hash of the results, which must not depend on timings.
  std::string headline;  // One line, for the terminal and the top of the report.
  Json results = Json::object();
  std::vector<Phase> phases;                    // Also listed in the results, as NAME_seconds.
  std::map<std::string, io::TextSource> files;  // Further files for the run's folder, by name.
  std::vector<std::string> warnings;  // For the terminal, the results and the top of the report.
  std::string refusal;  // If not empty, thrown as an InputError once all files are written.
  std::vector<Plot> plots;

  // JavaScript for the report. It gets the result of `scene` as run.scene, and may call section().
  std::string script;
  std::function<Json()> scene;  // Called with the clock stopped, while the workload still exists.

  std::string listing;  // For standard output.
};

}  // namespace yoke::run
