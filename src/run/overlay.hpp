#pragma once

#include <nlohmann/json.hpp>

#include "yoke/run/workload.hpp"

// Several runs on one page.
namespace yoke::run {

// Returns the numbers, switches and texts among a summary's results, its seconds, and its warnings
// as one text. Those of a table are named TABLE.NAME.
Json scalar_results(Json const& summary);

// Returns the names that any of the objects has, in the order in which they first appear.
std::vector<std::string> names_in(std::vector<Json> const& objects);

// Returns one of those results, or null. A table, such as that of the endings' shares, leaves out
// what never happened, so its missing parts are 0.
Json result_in(Json const& scalars, std::string const& name);

struct Overlay {
  struct Run {
    std::string name;
    io::Path folder;
    Json keys;             // The values that tell it from the others.
    Json results;          // Scalars.
    std::string trouble;   // Why it is not whole, if it is not.
    bool is_drawn = true;  // Whether its history and results count in the curves and the means.
  };

  // Runs that differ only by chance. They have one curve, with a band.
  struct Group {
    std::string name;
    Json keys;
    std::vector<std::size_t> runs;
  };

  // Returns the page. It reads the runs' histories, and throws InputError if one is damaged.
  [[nodiscard]] std::string page() const;

  std::string title, headline;
  std::vector<Run> runs;
  std::vector<Group> groups;
  bool is_sweep = false;  // The page lies beside its runs, and plots results against a key.
  bool is_live = false;
};

}  // namespace yoke::run
