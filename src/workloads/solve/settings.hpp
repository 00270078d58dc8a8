#pragma once

#include "yoke/workloads/solve.hpp"

namespace yoke::solve {

constexpr int most_iterations = 2'000'000'000;

// Declares the keys of all settings but those that a deck leaves to the matrix.
void declare(io::Deck& deck, Settings& settings);

}  // namespace yoke::solve
