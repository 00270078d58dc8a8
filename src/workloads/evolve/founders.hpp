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

// Those of the controller that the run goes on from, at a resume or by evolve.start, if any.
physics::Labels earlier_labels(io::Deck const& deck, Config const& config);

// From evolve.start, and from what the task knows of its observations. Genomes are rearranged for
// the task's order of names and converted to its units. A resume refuses another order.
Founders read_founders(io::Deck const& deck, Config const& config, physics::Task const& task);

}  // namespace yoke::evolve
