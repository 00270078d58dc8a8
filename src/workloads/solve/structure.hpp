#pragma once

#include <optional>
#include <string>

#include "yoke/workloads/solve.hpp"

// What a stored matrix shows before any iteration. Rows count from 0, and from 1 in texts.
namespace yoke::solve {

std::optional<int> first_zero_on_diagonal(System const& system);

// An entry that differs from its mirror image by more than assembly's rounding.
std::optional<io::MatrixEntry> first_asymmetry(System const& system);

struct Singularity {
  std::string cause;
  std::string conflict;  // Why b allows no solution. If it is empty, there may be many.
};

// Looks for empty rows and columns, equal rows, and connected parts whose rows or columns sum to
// zero. One with a conflict comes first. Other singular matrices show only in the iterations.
std::optional<Singularity> find_singularity(System const& system, double tolerance);

}  // namespace yoke::solve
