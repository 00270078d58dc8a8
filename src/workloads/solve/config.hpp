#pragma once

#include "structure.hpp"

namespace yoke::solve {

struct Config {
  std::shared_ptr<System const> system;
  Settings settings;
  int max_iterations = 100'000;
  int history_every = 1;
  std::vector<Singularity> singularities;  // For each right-hand side; none if A seems regular.

  [[nodiscard]] bool unsolvable(int side) const {
    return !singularities.empty() && !singularities[side].conflict.empty();
  }
};

constexpr int most_iterations = 2'000'000'000;

// Declares the deck keys of all settings but the method, the preconditioner and the scaling.
void declare(io::Deck& deck, Settings& settings);

// Reads the deck and its files. Throws InputError if the method cannot take the system.
Config read_config(io::Deck& deck);

// Does the same for a matrix and a right-hand side that the caller has.
Config read_config(io::Deck& deck, System given);

inline bool has_basis(Settings const& settings) {
  return settings.method == Method::gmres || settings.fall_back;
}

char const* preconditioner_name(Settings const& settings);

// Returns the bytes that a solver needs on the device, without its frames.
double device_bytes(System const& system, Settings const& settings);

// Parses one vector or several, as (vector, row), from a Matrix Market file, a list of values, or a
// table. `what` names them in messages.
std::vector<double> read_vectors(std::string text, std::string const& origin, int rows,
                                 std::string const& what);

}  // namespace yoke::solve
