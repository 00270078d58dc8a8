#pragma once

#include "yoke/workloads/life.hpp"

namespace yoke::life {

struct Config {
  Model model;  // Its automatic fields have been resolved.
  int steps = 10'000;
  int history_every = 100;
  int frames = 120;  // Frames in each of the report's two clips.
  int arena_steps = 500;
  int islands = 1;
  int migration_every = 500;
  int migrants = 8;
};

// Reads the deck's keys into the model, resolves its automatic fields and checks its sizes.
void declare(io::Deck& deck, Model& model);

Config read_config(io::Deck& deck, std::uint64_t seed);

}  // namespace yoke::life
