#pragma once

#include <string>
#include <vector>

#include "yoke/run/driver.hpp"

namespace yoke::app {

struct DeckOptions {
  std::string path;
  std::vector<std::string> assignments;
};

io::Deck read_deck(DeckOptions const& options);
std::string workload_names();

void run(DeckOptions const& options, io::Path const& folder, run::Existing existing,
         run::Allocation const& allocation);
void check(DeckOptions const& options, std::string const& picture);
void init(std::string const& workload, std::vector<std::string> const& assignments);
bool compare(std::string const& first, std::string const& second);
void info();

}  // namespace yoke::app
