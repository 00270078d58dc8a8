#pragma once

#include "genes.hpp"
#include "io/csv.hpp"

namespace yoke::tasep {

struct Config {
  // Those of the genes, or else the one model.
  [[nodiscard]] std::vector<Model> models() const;

  Model model;  // With genes, only what they share holds.
  std::vector<Gene> genes;
  Tiling tiling;
  std::vector<std::string> warnings;
};

void declare(io::Deck& deck, Model& model);
void check(Model const& model);  // Throws SettingError.

// Arrays that take the place of the files tasep.rates and tasep.start, unless they are empty.
struct SiteArrays {
  std::vector<float> rates;
  std::vector<std::uint8_t> start;
};

Config read_config(io::Deck& deck, std::uint64_t seed, SiteArrays arrays = {});

// Returns the rate in a cell of the table's row, or refuses the row.
double rate_in(io::CsvReader const& table, std::size_t column);

// Reads a CSV file of `sites` rates, or one fewer unless it is for a ring. Throws InputError.
std::vector<float> read_rates(io::Path const& path, int sites, bool ring = false);

// Reads a file with a 0 or a 1 for each site, or the numbers of the occupied ones under the heading
// "site". Throws InputError.
std::vector<std::uint8_t> read_start(io::Path const& path, int sites);

}  // namespace yoke::tasep
