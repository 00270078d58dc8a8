#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "yoke/neural/sparse.hpp"

namespace yoke::neural {

inline void require(bool met, char const* what) {
  if (!met) throw std::invalid_argument(std::string("a sparse network needs ") + what);
}

inline void require_valid(SparseSettings const& settings, int neurons) {
  require(settings.batch >= 1 && settings.batch <= SparseSettings::max_batch,
          "a batch from 1 to max_batch");
  require(settings.value_bits >= SparseSettings::automatic &&
              settings.value_bits <= settings.most_value_bits(),
          "value_bits from 0 to most_value_bits(), or automatic");
  require(settings.bias.size() == 1 || settings.bias.size() == static_cast<std::size_t>(neurons),
          "one bias, or one for each neuron");
  for (std::vector<int> ports : {settings.inputs, settings.outputs}) {
    std::sort(ports.begin(), ports.end());
    require(ports.empty() || (ports.front() >= 0 && ports.back() < neurons &&
                              std::adjacent_find(ports.begin(), ports.end()) == ports.end()),
            "inputs and outputs that are its neurons, each once");
  }
}

}  // namespace yoke::neural
