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

constexpr int most_iterations = 2'000'000'000;

// Declares the deck keys of all settings but the method, the preconditioner and the scaling.
void declare(io::Deck& deck, Settings& settings);

// Reads the deck and its files. Throws InputError if the method cannot take the system.
Config read_config(io::Deck& deck);

// Does the same for a matrix and a right-hand side that the caller has.
Config read_config(io::Deck& deck, System given);

// Parses b from a Matrix Market vector, a list of values, or the columns `row` and `value`.
std::vector<double> read_rhs(std::string text, std::string const& origin, int rows);

}  // namespace yoke::solve
