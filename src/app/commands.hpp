#pragma once

#include <string>
#include <vector>

#include "yoke/run/driver.hpp"

namespace yoke::app {

struct DeckOptions {
  std::string path;
  std::vector<std::string> assignments;
};

std::string workload_names();

void run(DeckOptions const& options, std::string const& folder, run::Existing existing);
void check(DeckOptions const& options);
void init(std::string const& workload);
bool compare(std::string const& first, std::string const& second);
void drive(std::string const& policy);
void info();

}  // namespace yoke::app
