#pragma once

#include "config.hpp"

namespace yoke::solve {

// Returns the solver's reason, or `singular` if a singularity found beforehand explains the end.
Reason reason_of(Config const& config, Solver const& solver);

// Returns why the solver failed and what to do about it, or an empty string if it converged.
std::string failure_of(Config const& config, Solver& solver);

}  // namespace yoke::solve
