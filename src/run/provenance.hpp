#pragma once

#include <string>
#include <utility>
#include <vector>

namespace yoke::run {

// What made a result, as names and values: the build, its libraries, the device and the host.
std::vector<std::pair<std::string, std::string>> provenance();

}  // namespace yoke::run
