#pragma once

#include <functional>

#include "yoke/core/stop.hpp"
#include "yoke/evolution/config.hpp"
#include "yoke/evolution/evaluator.hpp"
#include "yoke/io/table.hpp"

namespace yoke::evolution {

// Some columns of a history, which has a row for each generation.
enum Column {
  steps_column = 1,
  best_column = 2,
  validation_column = 3,
  mean_training_column = 5,
  broken_column = 7
};

// The archive of MAP-Elites or CMA-MAE.
struct Elites {
  std::vector<double> fitness;     // (cell), and minus infinity while that is empty
  std::vector<float> genomes;      // (cell, gene)
  std::vector<float> mean, scale;  // All elites see the observations through these.
};

struct RunResult {
  std::uint64_t seed = 0;
  io::Table history;            // After a test, its last row takes in the last validation.
  neural::Policy champion;      // The candidate that did best in validation.
  int champion_generation = 0;  // 0 stands for the controller that the run began with.
  double best_fitness = 0;      // The champion's, in validation.
  std::vector<Outcome> test;
  double test_fitness = 0;            // The mean reward in that test.
  std::vector<Outcome> batched_test;  // With an oracle, the evaluator's own play of that test.
  Elites elites;
  double steps = 0, broken_episodes = 0;  // Both are of the whole run.
  Timing timing;
};

// All that an evolution needs in order to go on.
struct Snapshot {
  std::vector<double> history;
  Timing timing;
  std::size_t search_rows = 0;  // They are read one by one, since they may be too large to copy.
  std::function<std::vector<float>(std::size_t)> search_row;
  std::vector<double> search_scalars;
  ObservationStats stats, champion_stats;
  std::vector<float> champion;

  // The genome that an oracle is validating, if any, and its score by the evaluator itself.
  std::vector<float> candidate = {};
  ObservationStats candidate_stats = {};
  double candidate_batched_fitness = 0;
};

// One seed's search for a controller. Use it from the thread that runs Kokkos. An evaluator's
// oracle validates a candidate while the search goes on, and reports just before the next one.
class Evolution {
 public:
  // Starts Kokkos only if the program has not. Throws SettingError for a bad config.
  Evolution(Config const& config, std::shared_ptr<Evaluator> evaluator);

  // Advances until done(), calls `on_generation` after each generation, and returns finish().
  // After a request to stop it throws Interrupted, and a second call goes on from there.
  RunResult run(StopToken const& stop = {},
                std::function<void(Evolution const&)> const& on_generation = {});

  // Plays one generation. If the evaluator throws, nothing has changed.
  void advance();

  // Whether a limit of the config is reached, now or after an earlier number of generations.
  [[nodiscard]] bool done() const { return done_after(generations()); }
  [[nodiscard]] bool done_after(int count) const;

  // Returns a row for each generation so far, and the number of those.
  [[nodiscard]] io::Table const& history() const;
  [[nodiscard]] int generations() const { return static_cast<int>(history().rows()); }

  // Returns the champion so far, untested. It needs a generation.
  [[nodiscard]] RunResult best_so_far() const;

  // Validates once more and tests the champion. It needs a generation, and changes no state.
  [[nodiscard]] RunResult finish() const;

  // The snapshot's rows can be read until the next advance(). Restoring it needs the same config,
  // apart from the limits of the run.
  [[nodiscard]] Snapshot snapshot() const;
  void restore(Snapshot const& snapshot);

 private:
  struct State;
  std::unique_ptr<State, void (*)(State*)> state_;
};

}  // namespace yoke::evolution
