#pragma once

#include <string>
#include <utility>
#include <vector>

namespace yoke::run {

// Returns names and values that describe the build, its libraries, the device and the host.
std::vector<std::pair<std::string, std::string>> provenance();

}  // namespace yoke::run
