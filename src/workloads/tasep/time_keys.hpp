#pragma once

#include <optional>

#include "config.hpp"

// The keys of the warm-up and the measured time, whose defaults follow from all the others.
namespace yoke::tasep {

// The times as the deck gives them, before defaults are filled in.
struct Times {
  std::optional<double> warmup;
  double attempts = 0, time = 0;
};

Times read_times(io::Deck& deck);
void set_times(io::Deck& deck, Config& config, Times const& times);

// Checks the settings that a deck can give in several ways, which declare() therefore cannot bind.
void check_start_and_times(Model const& model, double attempts);

// Makes the resolved deck show a value that follows from other keys.
void show(io::Deck& deck, char const* key, double value, double usual);

}  // namespace yoke::tasep
