#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace yoke::search {

// Returns the length of a genome's row, which is padded with zeros to whole cache lines.
constexpr int padded_genes(int genes) { return (genes + 31) / 32 * 32; }

struct EsSettings {
  float sigma = 0.1F;     // Size of a perturbation, in units of each gene's step spread.
  float step = 0.05F;     // Learning rate; it is divided by the used fitnesses' deviation.
  double fraction = 0.5;  // Share of the pairs, best first, that make the update.
  double half_life = 0;   // Generations after which sigma and step have halved; 0: constant.
};

enum class Optimizer { adam, clipup };

struct PgpeSettings {
  float sigma = 0.1F;       // Each gene's first perturbation, in units of its step spread.
  float min_sigma = 0.02F;  // It shrinks no further.
  float sigma_step = 0.1F;  // The learning rate of its logarithm.
  double half_life = 0;     // Generations after which it has halved by schedule; 0: no schedule.
  Optimizer optimizer = Optimizer::clipup;
  float step = 0.03F;  // A gene's longest move, while its sigma is the first. They shrink together.
  float momentum = 0.5F;
  float weight_decay = 0.005F;  // A gene loses this share of itself, times its step.
};

enum class Selection { tournament, truncation };
enum class Crossover { uniform, blend };

struct GaSettings {
  int elites = 1;  // Carried over unchanged, and evaluated again.
  Selection selection = Selection::truncation;
  int tournament = 4;       // Individuals that enter each tournament.
  double fraction = 0.125;  // Share of the population, best first, that breeds under truncation.
  Crossover crossover = Crossover::blend;
  float crossover_rate = 1;   // The chance that a child has two parents.
  float mutation_rate = 1;    // The chance that a gene mutates.
  float sigma = 0.1F;         // Size of a mutation, in units of each gene's step spread.
  double half_life = 0;       // Generations after which sigma has halved; 0: constant.
  float rewire_rate = 0.02F;  // The chance that a link is drawn again.
  float prune_share = 0.25F;  // The chance that such a draw removes the link.
};

struct CmaSettings {
  float sigma = 0.1F;  // Initial step size, in units of each gene's step spread.
};

// A step takes a time that grows with the cube of the number of genes.
constexpr int most_full_cma_genes = 4096;

struct ArchiveSettings {
  int cells = 1;
  float sigma = 0.05F;      // Size of a mutation, in units of each gene's step spread.
  float line_sigma = 0.2F;  // Size of a step towards a second elite, relative to their distance.
  int warm_up = 5;          // Initial generations whose elites breed but are then discarded.
};

struct CmaMaeSettings {
  int emitters = 4;    // They share the population equally.
  float sigma = 0.1F;  // Their initial step size, in units of each gene's step spread.
  double learning_rate =
      0.1;  // The share of its lead by which an entrant raises a cell's threshold.
};

// The processes that share a search. All call the same collectives, in the same order.
struct Shards {
  // Returns the first of this process's items, and one past its last.
  [[nodiscard]] std::pair<int, int> share(std::int64_t items) const {
    return {static_cast<int>(items * rank / size), static_cast<int>(items * (rank + 1) / size)};
  }

  int rank = 0, size = 1;
  // The sum of all processes' values, and all their values in rank order.
  std::function<std::vector<std::int64_t>(std::vector<std::int64_t>)> allreduce_sum =
      [](auto mine) { return mine; };
  std::function<std::vector<double>(std::vector<double>)> allgatherv = [](auto mine) {
    return mine;
  };
};

}  // namespace yoke::search
