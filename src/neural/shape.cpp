#include "yoke/neural/shape.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace yoke::neural {
namespace {

float root_of_ratio(int numerator, int denominator) {
  return std::sqrt(static_cast<float>(numerator) / static_cast<float>(std::max(denominator, 1)));
}

}  // namespace

Shape mlp_shape(int inputs, std::vector<int> const& layers, int outputs) {
  auto const fits = [](int units) { return units >= 1 && units <= max_hidden; };
  if (layers.empty() || layers.size() > max_layers ||
      !std::all_of(layers.begin(), layers.end(), fits))
    throw std::invalid_argument("an MLP needs 1 to 4 layers, each of 1 to 1,024 units");
  Shape shape = {Cell::mlp, inputs, layers.back(), outputs};
  std::copy(layers.begin(), layers.end(), shape.widths);
  return shape;
}

std::vector<float> initial_spread(Shape const& shape, float scale) {
  std::vector<float> spread(shape.genes());
  float* const gene = spread.data();
  if (shape.cell == Cell::sparse) {
    std::fill_n(gene + shape.link_weights(), shape.links(), scale * root_of_ratio(1, shape.fan_in));
    return spread;
  }
  for (int i = 0; i < shape.depth(); ++i) {
    Layer const layer = shape.layer(i);
    std::fill(gene + layer.weights(), gene + layer.end(), scale * root_of_ratio(1, layer.inputs));
  }
  if (shape.cell == Cell::mlp) return spread;
  std::fill(gene + shape.input_weights(), gene + shape.recurrent_weights(),
            scale * root_of_ratio(1, shape.inputs));
  std::fill(gene + shape.recurrent_weights(), gene + shape.readout(),
            0.5F * scale * root_of_ratio(1, shape.hidden));
  return spread;
}

std::vector<float> step_spread(Shape const& shape) {
  std::vector<float> spread(shape.genes(), 1);
  float* const gene = spread.data();
  float const from_unit = std::min(1.0F, root_of_ratio(shape.inputs, shape.hidden));
  constexpr float inner = 0.5F;  // The layer drifts slowly, so that the readout can follow it.
  std::fill(gene, gene + shape.readout(), inner);
  if (shape.cell == Cell::sparse) {
    std::fill_n(gene + shape.link_weights(), shape.links(),
                inner * root_of_ratio(shape.inputs, shape.fan_in));
    std::fill_n(gene + shape.link_sources(), shape.links(), 0.0F);
  } else if (shape.cell == Cell::mlp) {
    for (int i = 1; i < shape.depth(); ++i) {
      Layer const layer = shape.layer(i);
      std::fill(gene + layer.weights(), gene + layer.end(),
                inner * std::min(1.0F, root_of_ratio(shape.inputs, layer.inputs)));
    }
  } else {
    std::fill(gene + shape.recurrent_weights(), gene + shape.readout(), inner * from_unit);
  }
  // At full size, the noise of the direct path would drown what an MLP's layers do.
  float const direct = shape.cell == Cell::mlp ? 0.3F : 1;
  for (int output = 0; output < shape.outputs; ++output) {
    std::fill_n(gene + shape.readout() + output * shape.features(), shape.inputs, direct);
    std::fill_n(gene + shape.readout() + output * shape.features() + shape.inputs, shape.hidden,
                from_unit);
  }
  return spread;
}

}  // namespace yoke::neural
