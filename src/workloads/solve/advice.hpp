#pragma once

#include "config.hpp"

namespace yoke::solve {

// The solver's, unless what the matrix has shown beforehand explains the end.
Reason reason_of(Config const& config, Solver const& solver);

// Why the run has failed, and what to do about it. Empty if it has converged.
std::string failure_of(Config const& config, Solver& solver);

}  // namespace yoke::solve
