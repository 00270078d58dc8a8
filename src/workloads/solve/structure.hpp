#pragma once

#include <optional>
#include <string>

#include "yoke/workloads/solve.hpp"

// Checks on a stored matrix before any iteration. Rows count from 0, but from 1 in messages.
namespace yoke::solve {

std::optional<int> first_zero_on_diagonal(System const& system);

// Returns the first entry that differs from its transpose by more than rounding in assembly could.
std::optional<io::MatrixEntry> first_asymmetry(System const& system);

struct Singularity {
  std::string cause;
  std::string conflict;  // Why b allows no solution. If it is empty, there may be many.
};

// Looks for empty rows and columns, equal rows, and connected parts whose rows or columns sum to
// zero. A finding with a conflict is preferred. Other singular matrices show only while iterating.
std::optional<Singularity> find_singularity(System const& system, int side, double tolerance);

}  // namespace yoke::solve
