#pragma once

#include "yoke/workloads/solve.hpp"

namespace yoke::solve {

struct Config {
  std::shared_ptr<System const> system;
  Settings settings;
  int max_iterations = 100'000;
  int history_every = 1;
};

// Reads the files too, and refuses a system that the method cannot take.
Config read_config(io::Deck& deck);

// Matrix Market with one column, values in order, or the columns `row` and `value`.
std::vector<double> read_rhs(std::string text, std::string const& origin, int rows);

// Counted from 0.
std::optional<int> first_zero_on_diagonal(System const& system);

}  // namespace yoke::solve
