#pragma once

#include <map>
#include <string>

#include "yoke/workloads/tasep.hpp"

namespace yoke::tasep {

constexpr int ribosome_footprint = 10;  // In codons.
constexpr int codon_bases = 3;

struct Gene {
  std::string name;
  std::string bases;  // In upper case, with T for U.
  Model model;        // A site for each codon.
};

// Codons are in upper case, with T for U. Stop codons that have no positive rate are left out.
using CodonRates = std::map<std::string, float>;

// These readers throw InputError, with the file and the line.
CodonRates read_codon_rates(io::Path const& path);

// Reads a table of each gene's own alpha.
std::map<std::string, double> read_initiation_rates(io::Path const& path);

// Reads a FASTA file. Each gene's model is `common` with its own sites and rates, and with its
// own alpha unless `initiation` is empty. Its beta is that of its last codon, which needs a rate
// unless it is a stop codon.
std::vector<Gene> read_genes(io::Path const& path, Model const& common, CodonRates const& rates,
                             std::map<std::string, double> const& initiation);

}  // namespace yoke::tasep
