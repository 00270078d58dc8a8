#pragma once

#include <memory>
#include <vector>

#include "yoke/core/kokkos.hpp"
#include "yoke/search/settings.hpp"

namespace yoke::search {

// Genes that are a wiring: each link has a weight, and a source that is a whole number below
// `choices`, or -1 for none. The sources' spreads must be 0.
struct Links {
  int count = 0;
  int first_weight = 0;
  int first_source = 0;
  int choices = 0;
};

struct Problem {
  std::uint64_t seed = 0;
  int population = 0;
  std::vector<float> initial_spread;  // (gene): the common ancestor is normal, about zero.
  std::vector<float> step_spread;     // (gene)
  Links links = {};  // The ancestor's are drawn. Only the genetic algorithm changes them.

  // Genomes to start from in place of the ancestor, best first. A search takes as many as it holds.
  std::vector<std::vector<float>> initial_population = {};
};

// A population on the device, and the rule that makes the next one. Higher fitness is better.
// All work is queued on the execution space that made the search.
class Search {
 public:
  virtual ~Search() = default;

  // Returns the genomes to evaluate, as (row, padded gene). The individuals come first. The view is
  // valid until tell().
  [[nodiscard]] virtual DeviceMatrix<float const> ask() const = 0;

  // Makes the next generation from the individuals' fitness.
  void tell(DeviceVector<double const> const& fitness) { update(fitness, ++generation_); }

  // The row that holds the search's best guess.
  [[nodiscard]] virtual int candidate() const = 0;

  // Individuals of one group are compared directly, so they should play the same episodes.
  [[nodiscard]] virtual int group(int individual) const = 0;

  // These two hold the whole state. To restore it, fill them and call restore() with the number of
  // generations that had been told.
  [[nodiscard]] virtual DeviceMatrix<float> state() const = 0;
  [[nodiscard]] virtual DeviceVector<double> scalars() const { return {}; }
  void restore(int generation) { sample(generation_ = generation); }

 private:
  virtual void update(DeviceVector<double const> const& fitness, int generation) = 0;
  virtual void sample(int generation) = 0;  // Makes the genomes from the state.

  int generation_ = 0;
};

// Antithetic pairs about a mean, which follows the best pairs. The population must be even.
std::unique_ptr<Search> make_es(Exec const& exec, Problem const& problem,
                                EsSettings const& settings);

// Elites, then children by selection, crossover and mutation. Holds two generations.
std::unique_ptr<Search> make_ga(Exec const& exec, Problem const& problem,
                                GaSettings const& settings);

// CMA-ES with a diagonal covariance (Ros and Hansen 2008). The first row of its state is the mean.
std::unique_ptr<Search> make_cma(Exec const& exec, Problem const& problem,
                                 CmaSettings const& settings);

// MAP-Elites: the best genome of each cell stays, and breeds. state() has a row for each cell, and
// scalars() its fitness, or minus infinity while it is empty.
class Archive : public Search {
 public:
  // (individual). Before tell(), fill it with the cell of each, or with -1 for none.
  [[nodiscard]] virtual DeviceVector<int> cells() const = 0;
};

std::unique_ptr<Archive> make_archive(Exec const& exec, Problem const& problem,
                                      ArchiveSettings const& settings);

// Fills `order` with indices, best first. Ties go to the lower index, and NaN comes last.
void rank(Exec const& exec, DeviceVector<double const> const& fitness,
          DeviceVector<int> const& order);

}  // namespace yoke::search
