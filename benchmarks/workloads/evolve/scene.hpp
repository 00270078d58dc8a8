#pragma once

#include "evolution/device_inference.hpp"
#include "evolution/evaluators.hpp"
#include "yoke/search/search.hpp"

namespace yoke::evolution {

struct Setting {
  int population;
  char const* deck;    // What differs from the walker's defaults.
  char const* policy;  // In benchmarks/policies: the mean of the search. Null: a new search.
};

// The first generation of an evolution strategy, with no validation.
class Scene {
 public:
  Scene(Setting const& setting, int hidden, Schedule schedule);

  // Whether the device's controllers earn what a serial loop on the host does, to the bit.
  [[nodiscard]] bool agrees_with_serial_loop();

  // Plays the episodes, and makes the next generation.
  std::vector<Outcome> generation();

  // Plays the same episodes with the actions of others. A trial's number is its row of statistics.
  std::vector<Outcome> play(Inference& inference, int slots);

  [[nodiscard]] std::shared_ptr<DeviceInference> device_inference() const;
  [[nodiscard]] int slots() const { return schedule_.slots; }
  [[nodiscard]] int actions() const { return task_->actions(); }
  [[nodiscard]] int episodes() const { return static_cast<int>(trials_.size()); }
  [[nodiscard]] Timing& timing() { return evaluator_.timing; }

 private:
  Exec exec_;
  std::shared_ptr<physics::Task const> task_;
  SteppedEvaluator evaluator_;
  Schedule schedule_;
  std::unique_ptr<search::Search> search_;
  DeviceVector<double> fitness_;
  Genomes genomes_;
  std::vector<Trial> trials_;
};

}  // namespace yoke::evolution
