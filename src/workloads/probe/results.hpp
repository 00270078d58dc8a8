#pragma once

#include <optional>

#include "bench.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::probe {

// Returns the kernel length, in microseconds, from which launch overhead stays under a tenth.
std::optional<double> knee(Readings const& readings, std::string const& way);

// Returns sentences of advice for the sections that were measured.
std::vector<std::string> advise(Readings const& readings);

run::Findings write_results(Readings const& readings, io::Hdf5Writer& arrays);

}  // namespace yoke::probe
