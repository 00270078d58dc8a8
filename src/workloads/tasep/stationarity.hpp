#pragma once

#include <string>
#include <vector>

#include "yoke/workloads/tasep.hpp"

namespace yoke::tasep {

// Roughly how long a plain lattice takes to forget its start.
double relaxation_time(Model const& model, int point);

// Whether theory or the measured drift says that the start still shows in the averages.
bool unsettled(Model const& model, Measurement const& measured, int point);

// None if every point has settled.
std::vector<std::string> stationarity_warnings(Model const& model, Measurement const& measured);

}  // namespace yoke::tasep
