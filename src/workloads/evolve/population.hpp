#pragma once

#include <memory>
#include <vector>

#include "rollout.hpp"
#include "setup.hpp"
#include "yoke/io/hdf5.hpp"
#include "yoke/neural/policy.hpp"

namespace yoke::evolve {

// The archive of MAP-Elites.
struct Elites {
  std::vector<double> fitness;     // Of each cell: minus infinity while it is empty.
  std::vector<float> genomes;      // (cell, gene)
  std::vector<float> mean, scale;  // Of the observations, as all of them see those.
};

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

  // Plays a recording's episodes on the device, with the controllers of the last call above.
  virtual std::vector<Outcome> read(std::vector<Trial> const& trials) = 0;

  // (training episode, value): what its observations add to the statistics.
  [[nodiscard]] virtual std::vector<double> tallies() const = 0;
  virtual void set_tallies(std::vector<double> const& tallies) = 0;

  // The body genes of every row of genomes.
  [[nodiscard]] virtual std::vector<float> bodies() const = 0;

  // Empty under other algorithms.
  [[nodiscard]] virtual std::vector<double> elite_fitness() const = 0;
  [[nodiscard]] virtual Elites elites() const = 0;

  // Makes the candidate, with the statistics that it sees, the champion.
  virtual void crown() = 0;
  [[nodiscard]] virtual neural::Policy champion() const = 0;

  // Makes `generation`. `steps` has the length of each training episode, or 0 to ignore its tally.
  virtual void advance(std::vector<double> const& fitness, std::vector<int> const& steps,
                       int generation) = 0;

  // The arrays' names start with `prefix`.
  virtual void save(io::Hdf5Writer& checkpoint, std::string const& prefix) const = 0;
  virtual void load(io::Hdf5Reader const& checkpoint, std::string const& prefix,
                    int generation) = 0;
};

std::unique_ptr<Population> make_population(Setup const& setup, std::uint64_t seed);

// The device memory that make_population() takes.
double population_bytes(Setup const& setup);

}  // namespace yoke::evolve
