#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "yoke/io/deck.hpp"
#include "yoke/neural/route.hpp"
#include "yoke/neural/shape.hpp"
#include "yoke/physics/task.hpp"
#include "yoke/search/settings.hpp"

namespace yoke::evolve {

enum class Algorithm { es, ga, cma, map_elites };

// An axis of the archive of MAP-Elites: what an observation came to over an individual's episodes.
struct Descriptor {
  static constexpr int most = 4;

  int input = 0;
  bool deviation = false;  // Its standard deviation, and not its mean.
  double low = 0, high = 1;
  int cells = 1;
};

struct NamedDescriptor : Descriptor {
  std::string name;
  std::string sensor;  // As the deck has it.
};

// How episodes share the machine. It changes no result.
struct Schedule {
  static constexpr int automatic = -1;
  static constexpr int max_slots = 1 << 16;

  int cohorts = automatic;  // 0: the thread that steps a world also runs its network.
  int slots = automatic;    // Episodes under way at once.
  neural::Route route = {neural::Transfer::mapped, neural::Launch::persistent};  // To a GPU.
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
  int repeats = 1;
  io::Path start;        // Empty at a resume, which has a checkpoint instead.
  bool started = false;  // Whether the deck names one, even then.
  Schedule schedule;

  neural::Cell cell = neural::Cell::rnn;
  int hidden = 0;
  int fan_in = 0;
  bool normalise = true;
  double variance_floor = 0;
  float initial_scale = 0;

  search::EsSettings es;
  search::GaSettings ga;
  search::CmaSettings cma;
  search::ArchiveSettings archive;
  std::vector<NamedDescriptor> descriptors;  // None unless the algorithm is map_elites.

  [[nodiscard]] int training_episodes() const { return population * episodes; }

  [[nodiscard]] neural::Shape shape(physics::Task const& task) const {
    return {cell, task.observations(), hidden, task.actions(), fan_in};
  }
};

// Reads every key but the task's.
Config read_config(io::Deck& deck, std::uint64_t seed);

// Call once unknown keys have been refused, which are the likelier cause of any misfit.
void check_together(io::Deck const& deck, Config const& config);

// Finds the descriptors' sensors, and refuses a controller that is too large for the task.
void fit_to_task(io::Deck const& deck, Config& config, physics::Task const& task);

}  // namespace yoke::evolve
