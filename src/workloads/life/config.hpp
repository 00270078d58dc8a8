#pragma once

#include "yoke/workloads/life.hpp"

namespace yoke::life {

// What a creature passes on: its brain, and its radius as a share of the largest.
struct Heritage {
  Genome genome;
  double radius_share;
};

struct Config {
  Model model;  // Its automatic fields have been resolved.
  int steps = 10'000;
  int history_every = 100;
  int frames = 120;  // Frames in each of the report's two clips.
  int arena_steps = 500;
  int islands = 1;
  int migration_every = 500;
  int migrants = 8;

  // With life.start, the founders of all islands, and where this one's begin. A resume has none.
  std::shared_ptr<std::vector<Heritage> const> founders;
  std::size_t first_founder = 0;
};

// The links that a snapshot has room for at each neuron.
inline int link_room(Model const& model) { return neural::Link::room_for(model.fan_in); }

// The name of an island's group in a checkpoint and in the results.
inline std::string group_of(std::int64_t island) { return "island" + std::to_string(island + 1); }

// Reads the deck's keys into the model, resolves its automatic fields and checks its sizes.
void declare(io::Deck& deck, Model& model);

Config read_config(io::Deck& deck, std::uint64_t seed);

}  // namespace yoke::life
