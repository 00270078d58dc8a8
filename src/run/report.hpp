#pragma once

#include "yoke/run/workload.hpp"

namespace yoke::run {

// One page of HTML that needs no network.
std::string render_report(Json const& summary, Findings const& findings, io::Table const& history,
                          std::string const& deck);

}  // namespace yoke::run
