#pragma once

#include <memory>
#include <vector>

#include "yoke/core/kokkos.hpp"
#include "yoke/search/settings.hpp"

namespace yoke::search {

// The genes that encode a network's links. Each link has a weight gene and a source gene, which is
// a whole number below `choices`, or -1 for no link. The source genes' spreads must be 0.
struct Links {
  int count = 0;
  int first_weight = 0;
  int first_source = 0;
  int choices = 0;
};

struct Problem {
  std::uint64_t seed = 0;
  int population = 0;
  std::vector<float> initial_spread;  // (gene): standard deviation of the zero-mean ancestor.
  std::vector<float> step_spread;     // (gene): the unit in which each search's sigma is given.
  Links links = {};  // Random in the ancestor. Only the genetic algorithm changes them.

  // Genomes that replace the random ancestor, best first. A search uses as many as it can hold.
  std::vector<std::vector<float>> initial_population = {};
};

// An ask/tell optimiser whose population lives on the device. Higher fitness is better. All work is
// queued on the execution space that the search was made with.
class Search {
 public:
  virtual ~Search() = default;

  // Returns the genomes to evaluate, as (row, padded gene). The individuals come first. The view is
  // valid until tell().
  [[nodiscard]] virtual DeviceMatrix<float const> ask() const = 0;

  // Makes the next generation from the individuals' fitness.
  void tell(DeviceVector<double const> const& fitness) { update(fitness, ++generation_); }

  // Returns the row of ask() that holds the search's current best guess.
  [[nodiscard]] virtual int candidate() const = 0;

  // Returns the individual's group. Members of a group are compared directly, so they should be
  // evaluated on the same episodes.
  [[nodiscard]] virtual int group(int individual) const = 0;

  // state() and scalars() hold the whole state. To resume, fill them and call restore() with the
  // number of tell() calls made before they were saved.
  [[nodiscard]] virtual DeviceMatrix<float> state() const = 0;
  [[nodiscard]] virtual DeviceVector<double> scalars() const { return {}; }
  void restore(int generation) { sample(generation_ = generation); }

 private:
  virtual void update(DeviceVector<double const> const& fitness, int generation) = 0;
  virtual void sample(int generation) = 0;  // Makes the genomes from the state.

  int generation_ = 0;
};

// Makes an evolution strategy: antithetic pairs about a mean that follows the best pairs. Throws
// std::invalid_argument unless the population is even and at least 2, and sigma is positive.
std::unique_ptr<Search> make_es(Exec const& exec, Problem const& problem,
                                EsSettings const& settings);

// Makes a genetic algorithm: elites, then children by selection, crossover and mutation. It stores
// two generations. Throws std::invalid_argument without an elite, a child and a tournament entrant.
std::unique_ptr<Search> make_ga(Exec const& exec, Problem const& problem,
                                GaSettings const& settings);

// Makes CMA-ES with a diagonal covariance (Ros and Hansen 2008). Row 0 of its state is the mean.
// Throws std::invalid_argument unless the population is at least 2 and sigma is positive.
std::unique_ptr<Search> make_cma(Exec const& exec, Problem const& problem,
                                 CmaSettings const& settings);

// MAP-Elites keeps the best genome of each cell and breeds from those. state() has a row for each
// cell, and scalars() has each cell's fitness, or minus infinity while the cell is empty.
class Archive : public Search {
 public:
  // Returns a view to fill, before tell(), with each individual's cell, or -1 for none.
  [[nodiscard]] virtual DeviceVector<int> cells() const = 0;
};

// Makes MAP-Elites. Throws std::invalid_argument without an individual and a cell.
std::unique_ptr<Archive> make_archive(Exec const& exec, Problem const& problem,
                                      ArchiveSettings const& settings);

// Fills `order` with indices, best first. Ties go to the lower index, and NaN comes last.
void rank(Exec const& exec, DeviceVector<double const> const& fitness,
          DeviceVector<int> const& order);

}  // namespace yoke::search
