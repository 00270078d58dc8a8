#pragma once

#include <memory>
#include <vector>

#include "workloads/evolve/population.hpp"
#include "workloads/evolve/rollout.hpp"

namespace yoke::evolve {

struct Setting {
  char const* deck;    // What differs from the defaults.
  char const* policy;  // In benchmarks/policies: the mean of the search. Null: a new search.
};

// A generation that repeats exactly: the search does all of its work, with a step of zero.
class Scene {
 public:
  Scene(Setting const& setting, int hidden, Schedule const& schedule);

  // Whether the device's controllers earn what a serial loop on the host does, to the bit.
  [[nodiscard]] bool agrees_with_serial_loop();

  // Plays the episodes, and makes the next generation.
  std::vector<Outcome> generation();

  // The same episodes, with the actions of others. Each trial has its own number as its tally.
  std::vector<Outcome> play(Controllers& controllers);

  [[nodiscard]] Controllers& controllers() const { return population_->controllers(); }
  [[nodiscard]] physics::Task const& task() const { return setup_.task(); }
  [[nodiscard]] int episodes() const { return setup_.config.population; }

  RolloutTime time;

 private:
  void start_from(neural::Policy const& linear);

  Setup setup_;
  std::unique_ptr<Population> population_;
  std::vector<Trial> trials_;
};

}  // namespace yoke::evolve
