#pragma once

#include "names.hpp"

// Readers of the CSV files of per-neuron values. Error messages name the origin and the line.
namespace yoke::network {

// Reads starts or biases, as (neuron, member). The file has a value for each neuron in order, or
// rows of neuron, value and optionally member, like state.csv. Omitted neurons get 0.
std::vector<float> read_values(std::string text, std::string const& origin, Names const& names,
                               int batch);

struct Feed {
  std::vector<int> neurons;
  std::vector<float> values;  // (row, input)

  // The 0-based step at which each row takes effect. Empty if each row lasts one step.
  std::vector<std::int64_t> starts;

  [[nodiscard]] std::size_t rows() const { return values.size() / neurons.size(); }
};

// Reads inputs. The header names the neurons; a row is a step, unless a first column gives steps.
Feed read_feed(std::string text, std::string const& origin, Names const& names);

}  // namespace yoke::network
