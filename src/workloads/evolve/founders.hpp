#pragma once

#include <vector>

#include "config.hpp"

namespace yoke::evolve {

// What a search starts from. Any list may be empty.
struct Founders {
  std::vector<std::vector<float>> genomes;  // Best first, with their body genes.
  std::vector<double> totals;               // These three as in neural::Normaliser.
  std::vector<float> mean, scale;
  bool settled = false;  // The statistics are to stay as they are.
};

// From evolve.start, and from what the task knows of its observations.
Founders read_founders(io::Deck const& deck, Config const& config, physics::Task const& task);

}  // namespace yoke::evolve
