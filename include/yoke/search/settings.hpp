#pragma once

namespace yoke::search {

// Rows of genomes are padded with zeros to whole cache lines.
constexpr int padded_genes(int genes) { return (genes + 31) / 32 * 32; }

struct EsSettings {
  float sigma = 0.1F;     // Of a perturbation, in units of each gene's step spread.
  float step = 0.05F;     // Of an update, over the standard deviation of the fitnesses used.
  double fraction = 0.5;  // Of the pairs: the best, which make the update.
  double half_life = 0;   // Generations after which sigma and step have halved; 0: constant.
};

enum class Selection { tournament, truncation };
enum class Crossover { uniform, blend };

struct GaSettings {
  int elites = 1;  // Carried over unchanged, and evaluated again.
  Selection selection = Selection::truncation;
  int tournament = 4;       // Entrants.
  double fraction = 0.125;  // Of the population: the best, which breed under truncation.
  Crossover crossover = Crossover::blend;
  float crossover_rate = 1;   // The chance that a child has two parents.
  float mutation_rate = 1;    // The chance that a gene mutates.
  float sigma = 0.1F;         // Of a mutation, in units of each gene's step spread.
  double half_life = 0;       // Generations after which sigma has halved; 0: constant.
  float rewire_rate = 0.02F;  // The chance that a link is drawn again.
  float prune_share = 0.25F;  // Of those draws: the link is left out.
};

struct CmaSettings {
  float sigma = 0.1F;  // Of the first steps, in units of each gene's step spread.
};

struct ArchiveSettings {
  int cells = 1;
  float sigma = 0.05F;      // Of a mutation, in units of each gene's step spread.
  float line_sigma = 0.2F;  // Of a step along the line to a second elite, in units of its length.
  int warm_up = 5;          // Generations whose elites only breed, and do not stay.
};

}  // namespace yoke::search
