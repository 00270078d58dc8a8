#pragma once

#include <algorithm>
#include <limits>

#include "step.hpp"
#include "yoke/neural/sparse.hpp"

namespace yoke::neural {

// Owns what Ports points to.
struct PortTable {
  PortTable(Exec const& exec, std::vector<int> const& neurons, int members, int steps)
      : table(labelled(exec, "yoke::neural::port_table"), steps * neurons.size() * members) {
    if (neurons.empty()) return;
    auto const [first, last] = std::minmax_element(neurons.begin(), neurons.end());
    std::vector<int> columns(*last - *first + 1, Ports::none);
    int count = 0;
    for (int const neuron : neurons) columns[neuron - *first] = count++;
    column = copied(exec, "yoke::neural::port_columns", columns);
    ports = {*first, *last + 1, column.data(), table.data(), count, members};
  }

  [[nodiscard]] Index size(Index steps) const { return steps * ports.columns * ports.members; }
  [[nodiscard]] DeviceVector<float> rows(int steps) const {
    return Kokkos::subview(table, std::pair(Index{0}, size(steps)));
  }

  DeviceVector<float> table;
  DeviceVector<int> column;
  Ports ports;
};

// The steps for which inputs and outputs are on the device at once.
inline int steps_at_once(SparseSettings const& settings) {
  constexpr std::size_t most_values = 1 << 22;
  std::size_t const of_step = (settings.inputs.size() + settings.outputs.size()) * settings.batch;
  if (of_step == 0) return std::numeric_limits<int>::max();
  return static_cast<int>(std::clamp<std::size_t>(most_values / of_step, 1, 4096));
}

}  // namespace yoke::neural
