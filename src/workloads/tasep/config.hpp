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
Config read_config(io::Deck& deck, std::uint64_t seed);

// The rates in a file, of which there must be `sites` or one fewer.
std::vector<float> read_rates(io::Path const& path, int sites);

}  // namespace yoke::tasep
