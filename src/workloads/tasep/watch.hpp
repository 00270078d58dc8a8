#pragma once

#include "yoke/core/digest.hpp"
#include "yoke/run/findings.hpp"
#include "yoke/workloads/tasep.hpp"

// The results of tasep.watch.
namespace yoke::tasep {

void add_watched(Model const& model, std::shared_ptr<Measurement const> const& measured,
                 io::Hdf5Writer& arrays, Digest& digest, run::Findings& findings);

// Returns the first point's means and deviations against time, for the report.
run::Json watched_curves(Model const& model, Measurement const& measured);

}  // namespace yoke::tasep
