#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "yoke/neural/shape.hpp"
#include "yoke/search/settings.hpp"

namespace yoke::evolution {

enum class Algorithm { es, ga, cma, map_elites, pgpe, full_cma, cma_mae };

// An axis of an archive: what an observation came to over an individual's episodes.
struct Descriptor {
  std::string name;
  std::string sensor = {};  // An observation's name, or its number from 1.
  bool deviation = false;   // Takes its standard deviation, and not its mean.
  double low = 0, high = 1;
  int cells = 10;
};

// Training grows harder as its mean score rises from scores[0] to scores[1]. Validation and the
// test are always the real task.
struct Curriculum {
  std::vector<double> scores;  // Empty: there is no curriculum.
  float terrain = 1;           // The share of their size that obstacles and bumps have at first.
  std::vector<double> steps;   // The longest episode, at first and at last; empty: the task's.
  double fall_penalty = 0;     // The further cost of a fall or a stall, from the last level on.
};

// Running statistics of the observations. Networks see (observation - mean) * scale.
struct ObservationStats {
  std::vector<double> totals;  // (count | sum | sum of squares, observation)
  std::vector<float> mean, scale;
};

// The members are the keys of a deck, with the same defaults. `yoke init evolve` explains them.
struct Config {
  std::uint64_t seed = 1;
  Algorithm algorithm = Algorithm::es;
  int population = 64;
  int generations = 200;
  int episodes = 1;
  double target = std::numeric_limits<double>::infinity();
  std::int64_t max_steps = 0;
  int validate_every = 10;
  int validation_episodes = 32;
  int test_episodes = 100;
  int restart_after = 0;
  Curriculum curriculum;

  neural::Cell cell = neural::Cell::rnn;
  int hidden = 8;
  std::vector<int> layers = {40, 40};
  int fan_in = 6;
  bool normalise = true;
  double variance_floor = 0.01;
  float initial_scale = 1;

  search::EsSettings es;
  search::PgpeSettings pgpe;
  search::GaSettings ga;
  search::CmaSettings cma;  // Of full_cma too.
  search::CmaMaeSettings cma_mae;
  search::ArchiveSettings
      archive;  // Its cells follow from the descriptors, and cma_mae has its warm-up.
  std::vector<Descriptor> descriptors;

  // A warm start. Genomes come best first, with their body genes. Any list may be empty.
  std::vector<std::vector<float>> initial_population;
  ObservationStats initial_stats;
};

}  // namespace yoke::evolution
