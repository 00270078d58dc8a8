#pragma once

#include <memory>
#include <vector>

#include "config.hpp"
#include "controllers.hpp"
#include "yoke/io/hdf5.hpp"
#include "yoke/neural/policy.hpp"

namespace yoke::evolve {

// All that a run keeps on the device: the search, the observations' statistics, the champion and
// the networks' states. Each call returns with the device's work done.
class Population {
 public:
  virtual ~Population() = default;

  // As in search::Search.
  [[nodiscard]] virtual int candidate() const = 0;
  [[nodiscard]] virtual int group(int individual) const = 0;

  // Each call withdraws the controllers of the last. The champion is genome 0 of its own.
  virtual Controllers& controllers() = 0;
  virtual Controllers& champion_controllers() = 0;

  // Makes the candidate, with the statistics that it sees, the champion.
  virtual void crown() = 0;
  [[nodiscard]] virtual neural::Policy champion() const = 0;

  // Makes `generation`. `steps` has the length of each training episode, or 0 to ignore its tally.
  virtual void advance(std::vector<double> const& fitness, std::vector<int> const& steps,
                       int generation) = 0;

  virtual void save(io::Hdf5Writer& checkpoint) const = 0;
  virtual void load(io::Hdf5Reader const& checkpoint, int generation) = 0;
};

// The schedule must hold no automatic choice.
std::unique_ptr<Population> make_population(Config const& config, neural::Shape const& shape,
                                            Schedule const& schedule);

// The device memory that make_population() takes.
double population_bytes(Config const& config, neural::Shape const& shape, Schedule const& schedule);

}  // namespace yoke::evolve
