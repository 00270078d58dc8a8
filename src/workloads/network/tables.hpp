#pragma once

#include "names.hpp"

// The CSV files that give neurons numbers. Complaints name the origin and the line.
namespace yoke::network {

// A start or a bias, as (neuron, member). The file has a value for each neuron in order, or rows of
// neuron, value and perhaps member, like state.csv. Neurons that those leave out get 0.
std::vector<float> read_values(std::string text, std::string const& origin, Names const& names,
                               int batch);

struct Feed {
  std::vector<int> neurons;
  std::vector<float> values;  // (row, input)

  // The step, from 0, from which each row holds. None if each row is one step.
  std::vector<std::int64_t> starts;

  [[nodiscard]] std::size_t rows() const { return values.size() / neurons.size(); }
};

// The header names the neurons. A row is a step, unless a first column gives the steps.
Feed read_feed(std::string text, std::string const& origin, Names const& names);

}  // namespace yoke::network
