#pragma once

#include <cstdint>

#include "yoke/io/deck.hpp"
#include "yoke/neural/route.hpp"
#include "yoke/neural/shape.hpp"
#include "yoke/physics/walker.hpp"
#include "yoke/search/settings.hpp"

namespace yoke::evolve {

enum class Algorithm { es, ga };

// How episodes share the machine. It changes no result.
struct Schedule {
  static constexpr int automatic = -1;
  static constexpr int max_slots = 1 << 16;

  int cohorts = automatic;   // 0: the thread that steps a world also runs its network.
  int slots = automatic;     // Episodes under way at once.
  neural::Route route = {};  // To a GPU.
};

// `yoke init evolve` explains the fields.
struct Config {
  std::uint64_t seed = 0;

  Algorithm algorithm = Algorithm::es;
  int population = 0;
  int generations = 0;
  int episodes = 0;
  double target = 0;
  std::int64_t max_steps = 0;
  int validate_every = 0;
  int validation_episodes = 0;
  int test_episodes = 0;
  Schedule schedule;

  neural::Cell cell = neural::Cell::rnn;
  int hidden = 0;
  int fan_in = 0;
  bool normalise = true;
  double variance_floor = 0;
  float initial_scale = 0;

  search::EsSettings es;
  search::GaSettings ga;
  physics::WalkerSettings walker;

  [[nodiscard]] int training_episodes() const { return population * episodes; }

  [[nodiscard]] neural::Shape shape(physics::Task const& task) const {
    return {cell, task.observations(), hidden, task.actions(), fan_in};
  }
};

Config read_config(io::Deck& deck, std::uint64_t seed);

}  // namespace yoke::evolve
