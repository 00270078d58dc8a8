#pragma once

#include "structure.hpp"

namespace yoke::solve {

struct Config {
  std::shared_ptr<System const> system;
  Settings settings;
  int max_iterations = 100'000;
  int history_every = 1;
  std::optional<Singularity> singularity;

  [[nodiscard]] bool unsolvable() const { return singularity && !singularity->conflict.empty(); }
};

// Reads the files too, and refuses a system that the method cannot take.
Config read_config(io::Deck& deck);

// Matrix Market with one column, values in order, or the columns `row` and `value`.
std::vector<double> read_rhs(std::string text, std::string const& origin, int rows);

}  // namespace yoke::solve
