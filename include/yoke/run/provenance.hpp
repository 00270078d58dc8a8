#pragma once

#include <string>
#include <utility>
#include <vector>

namespace yoke::run {

// What made a result, as names and values: version, commit, compiler, Kokkos, device and host.
std::vector<std::pair<std::string, std::string>> provenance();

}  // namespace yoke::run
