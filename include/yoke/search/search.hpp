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

  // Makes the next generation from the individuals' fitness. NaN ranks last.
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

// Makes PGPE (Sehnke and others 2010): antithetic pairs, whose centred ranks move a mean and a
// sigma for each gene. Row 0 of its state is the mean. ask() has only the individuals of
// shards.share(pairs), while tell() takes the fitness of all. Any number of shards gives the same
// bits. Throws std::invalid_argument unless the population is even and sigma is positive.
std::unique_ptr<Search> make_pgpe(Exec const& exec, Problem const& problem,
                                  PgpeSettings const& settings, Shards const& shards = {});

// Makes a genetic algorithm: elites, then children by selection, crossover and mutation. It stores
// two generations. Throws std::invalid_argument without an elite, a child and a tournament entrant.
std::unique_ptr<Search> make_ga(Exec const& exec, Problem const& problem,
                                GaSettings const& settings);

// Makes CMA-ES with a diagonal covariance (Ros and Hansen 2008). Row 0 of its state is the mean.
// Throws std::invalid_argument unless the population is at least 2 and sigma is positive.
std::unique_ptr<Search> make_cma(Exec const& exec, Problem const& problem,
                                 CmaSettings const& settings);

// Makes CMA-ES with a full covariance and negative weights (Hansen 2016). It is like make_cma() in
// all else, and also throws for more than most_full_cma_genes.
std::unique_ptr<Search> make_full_cma(Exec const& exec, Problem const& problem,
                                      CmaSettings const& settings);

// An archive keeps the best genome of each cell. state() begins with a row for each cell, and
// scalars() with each cell's fitness, or minus infinity while the cell is empty.
class Archive : public Search {
 public:
  // Returns a view to fill, before tell(), with each individual's cell, or -1 for none.
  [[nodiscard]] virtual DeviceVector<int> cells() const = 0;
};

// Makes MAP-Elites. Throws std::invalid_argument without an individual and a cell.
std::unique_ptr<Archive> make_archive(Exec const& exec, Problem const& problem,
                                      ArchiveSettings const& settings);

// Makes CMA-MAE (Fontaine and Nikolaidis 2023), whose emitters are diagonal CMA-ES. Of the
// archive's settings it uses the cells and the warm-up. Throws std::invalid_argument without a
// cell, a positive sigma, and an equal share of two or more individuals for each emitter.
std::unique_ptr<Archive> make_cma_mae(Exec const& exec, Problem const& problem,
                                      ArchiveSettings const& archive,
                                      CmaMaeSettings const& settings);

// Returns a seed for one of several searches within a run. That of number 0 is the run's own.
std::uint64_t offshoot(std::uint64_t seed, int number);

// Fills `order` with indices, best first. Ties go to the lower index, and NaN comes last.
void rank(Exec const& exec, DeviceVector<double const> const& fitness,
          DeviceVector<int> const& order);

}  // namespace yoke::search
