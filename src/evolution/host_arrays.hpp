#pragma once

#include "config.hpp"

// Searches and evaluators for a caller whose genomes are arrays on the host. They need Kokkos's
// thread, and throw std::invalid_argument or std::length_error for an array of the wrong size.
namespace yoke::evolution {

// What a search starts from. Each list is empty, or has a value for each gene.
struct SearchStart {
  std::vector<std::vector<float>> genomes;
  std::vector<float> step_spread;
};

class ArraySearch {
 public:
  struct State {
    std::vector<float> rows;
    std::vector<double> scalars;
    int generation;
  };

  virtual ~ArraySearch() = default;

  [[nodiscard]] virtual std::vector<float> ask() const = 0;  // (individual, gene)

  // An archive needs each individual's cell, or -1 for none. Other searches take no cells.
  virtual void tell(std::vector<double> const& fitness, std::vector<int> const& cells) = 0;

  [[nodiscard]] virtual std::vector<float> candidate() const = 0;

  // An archive's rows, of `genes` values each, begin with its elites, and its scalars with their
  // fitness.
  [[nodiscard]] virtual State state() const = 0;
  virtual void restore(State const& state) = 0;
};

// Of the config it uses the seed, the algorithm with its settings, and the population.
std::unique_ptr<ArraySearch> make_array_search(Config const& config, int genes,
                                               SearchStart const& start);

// Plays trials of the genomes, which lie row after row. `common` has their shape and statistics,
// and as many body genes.
std::vector<Outcome> evaluate_rows(Evaluator& evaluator, neural::Policy const& common,
                                   std::vector<float> const& genomes,
                                   std::vector<Trial> const& trials);

}  // namespace yoke::evolution
