#pragma once

#include "config.hpp"

namespace yoke::solve {

// The solver's, unless the matrix has shown beforehand that there is no solution.
Reason reason_of(Config const& config, Solver const& solver);

// Why the run has failed, and what to do about it. Empty if it has converged.
std::string failure_of(Config const& config, Solver& solver);

}  // namespace yoke::solve
