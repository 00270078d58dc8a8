#pragma once

namespace yoke::search {

// Returns the length of a genome's row, which is padded with zeros to whole cache lines.
constexpr int padded_genes(int genes) { return (genes + 31) / 32 * 32; }

struct EsSettings {
  float sigma = 0.1F;     // Size of a perturbation, in units of each gene's step spread.
  float step = 0.05F;     // Learning rate; it is divided by the used fitnesses' deviation.
  double fraction = 0.5;  // Share of the pairs, best first, that make the update.
  double half_life = 0;   // Generations after which sigma and step have halved; 0: constant.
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

struct ArchiveSettings {
  int cells = 1;
  float sigma = 0.05F;      // Size of a mutation, in units of each gene's step spread.
  float line_sigma = 0.2F;  // Size of a step towards a second elite, relative to their distance.
  int warm_up = 5;          // Initial generations whose elites breed but are then discarded.
};

}  // namespace yoke::search
