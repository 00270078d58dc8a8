#pragma once

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "yoke/neural/policy.hpp"

namespace yoke::test {

inline std::vector<float> uniform_values(std::mt19937& random, int count, float low, float high) {
  std::uniform_real_distribution<float> draw(low, high);
  std::vector<float> values(count);
  for (float& value : values) value = draw(random);
  return values;
}

// Weights so small that few actions reach their limits, where they would hide an error.
inline neural::Policy random_policy(std::mt19937& random, neural::Shape const& shape) {
  float const reach = 1 / std::sqrt(static_cast<float>(shape.features()));
  auto genome = uniform_values(random, shape.genes(), -reach, reach);
  for (int link = 0; link < shape.links(); ++link) {
    genome[shape.link_sources() + link] = static_cast<float>(random() % (shape.features() + 1)) - 1;
  }
  return {shape, genome, uniform_values(random, shape.inputs, -0.2F, 0.2F),
          uniform_values(random, shape.inputs, 0.5F, 1.5F)};
}

// Every cell, at sizes on both sides of the loops' unrolling and of a team's width.
inline std::vector<neural::Shape> awkward_shapes() {
  std::vector<neural::Shape> shapes;
  for (auto const cell :
       {neural::Cell::rnn, neural::Cell::gru, neural::Cell::lstm, neural::Cell::sparse}) {
    for (int const hidden : {0, 1, 9, 43, 300}) shapes.push_back({cell, 24, hidden, 4, 7});
    shapes.push_back({cell, 1, 32, 1, 1});
    shapes.push_back({cell, 77, 5, 19, 40});
  }
  for (std::vector<int> const& layers :
       {std::vector{40, 40}, {1}, {300, 9}, {5, 12, 43}, {8, 70, 16, 3}})
    shapes.push_back(neural::mlp_shape(24, layers, 4));
  return shapes;
}

inline std::string describe(neural::Shape const& shape) {
  std::string text = std::string(neural::cell_names.at(static_cast<int>(shape.cell))) + " " +
                     std::to_string(shape.inputs);
  for (int const units : shape.depth() > 0 ? shape.layers() : std::vector{shape.hidden})
    text.append("-").append(std::to_string(units));
  return text + "-" + std::to_string(shape.outputs);
}

}  // namespace yoke::test
