#pragma once

#include "yoke/workloads/tasep.hpp"

namespace yoke::tasep {

struct Config {
  Model model;
  Tiling tiling;
  std::vector<std::string> warnings;
};

void declare(io::Deck& deck, Model& model);
void check(Model const& model);  // Throws SettingError.

// Any `rates` take the place of the file tasep.rates.
Config read_config(io::Deck& deck, std::uint64_t seed, std::vector<float> rates = {});

// Reads a CSV file of `sites` or `sites` - 1 rates. Throws InputError for any other file.
std::vector<float> read_rates(io::Path const& path, int sites);

}  // namespace yoke::tasep
