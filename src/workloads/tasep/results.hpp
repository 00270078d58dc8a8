#pragma once

#include "config.hpp"
#include "record.hpp"

namespace yoke::tasep {

// The results, the arrays, the files and the report of a finished run.
run::Findings write_results(Config const& config, Record const& record, io::Table const& history,
                            double sweep_seconds, io::Hdf5Writer& arrays);

}  // namespace yoke::tasep
