#pragma once

#include <optional>

#include "bench.hpp"

namespace yoke::probe {

// The shortest kernel, in microseconds, from which on launches made this way cost under a tenth.
std::optional<double> knee(Readings const& readings, std::string const& way);

// Sentences, for the sections that were measured.
std::vector<std::string> advise(Readings const& readings);

}  // namespace yoke::probe
