#pragma once

#include "bench.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::probe {

run::Findings write_results(Readings const& readings, io::Hdf5Writer& arrays);

}  // namespace yoke::probe
