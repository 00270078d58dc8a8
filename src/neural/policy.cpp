#include "yoke/neural/policy.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "cell.hpp"

namespace yoke::neural {
namespace {

template <int rows>
YOKE_INLINE void add_rows(float const* weight, float const* value, int columns, float* sum) {
  float factor[rows];
  for (int i = 0; i < rows; ++i) factor[i] = value[i];
#pragma omp simd
  for (int column = 0; column < columns; ++column) {
    float total = sum[column];
#pragma GCC unroll 8
    for (int i = 0; i < rows; ++i) total = fmaf(weight[i * columns + column], factor[i], total);
    sum[column] = total;
  }
}

// Reads the weights once, in storage order, while the sums stay in the L1 cache.
void add_product(float const* weight, float const* value, int rows, int columns, float* sum) {
  constexpr int group = 8;
  int row = 0;
  for (; row + group <= rows; row += group) {
    add_rows<group>(weight + row * columns, value + row, columns, sum);
  }
  for (; row < rows; ++row) add_rows<1>(weight + row * columns, value + row, columns, sum);
}

template <Cell cell>
void update_units(int hidden, float const* input_term, float const* recurrent_term, float* state) {
#pragma omp simd
  for (int unit = 0; unit < hidden; ++unit) {
    float memory = cell == Cell::lstm ? state[hidden + unit] : 0;
    state[unit] =
        next_output<cell>(input_term + unit, recurrent_term + unit, hidden, state[unit], memory);
    if (cell == Cell::lstm) state[hidden + unit] = memory;
  }
}

float read_out(float const* weight, float const* feature, int features, float bias) {
  float lane[readout_lanes] = {};
  int first = 0;
  for (; first + readout_lanes <= features; first += readout_lanes) {
#pragma omp simd
    for (int i = 0; i < readout_lanes; ++i) {
      lane[i] = fmaf(weight[first + i], feature[first + i], lane[i]);
    }
  }
  for (int i = 0; first + i < features; ++i) {
    lane[i] = fmaf(weight[first + i], feature[first + i], lane[i]);
  }
  return action_from(lane, bias);
}

// These two read the inputs in `feature`, and write the units after them. `terms` is room for sums.
void step_layers(Shape const& shape, float const* genome, float* feature, float* terms) {
  float* const units = feature + shape.inputs;
  for (int i = 0; i < shape.depth(); ++i) {
    Layer const layer = shape.layer(i);
    std::copy_n(genome + layer.bias, layer.units, terms);
    add_product(genome + layer.weights(), i == 0 ? feature : units, layer.inputs, layer.units,
                terms);
#pragma omp simd
    for (int unit = 0; unit < layer.units; ++unit) units[unit] = math::tanh(terms[unit]);
  }
}

void step_cell(Shape const& shape, float const* genome, float* state, float* feature,
               float* terms) {
  int const columns = shape.columns();
  float* const input_term = terms;
  float* const recurrent_term = terms + columns;
  std::copy_n(genome, columns, input_term);
  std::fill_n(recurrent_term, columns, 0.0F);
  if (shape.cell == Cell::sparse) {
    std::copy_n(state, shape.hidden, feature + shape.inputs);
    for (int unit = 0; unit < columns; ++unit)
      input_term[unit] = linked_sum(shape, genome, unit, feature);
  } else {
    add_product(genome + shape.input_weights(), feature, shape.inputs, columns, input_term);
    add_product(genome + shape.recurrent_weights(), state, shape.hidden, columns, recurrent_term);
  }
  if (shape.cell == Cell::lstm) {
    update_units<Cell::lstm>(shape.hidden, input_term, recurrent_term, state);
  } else if (shape.cell == Cell::gru) {
    update_units<Cell::gru>(shape.hidden, input_term, recurrent_term, state);
  } else {
    update_units<Cell::rnn>(shape.hidden, input_term, recurrent_term, state);
  }
  std::copy_n(state, shape.hidden, feature + shape.inputs);
}

}  // namespace

void forward(NetworkView const& network, float const* observation, float* state, float* action) {
  auto const& [shape, genome, mean, scale] = network;
  thread_local std::vector<float> workspace;
  workspace.resize(shape.inputs + (1 + 2 * shape.gates()) * shape.widest());
  float* const feature = workspace.data();
  float* const terms = feature + shape.inputs + shape.widest();
  for (int i = 0; i < shape.inputs; ++i) feature[i] = normalised(observation[i], mean[i], scale[i]);
  if (shape.cell == Cell::mlp) {
    step_layers(shape, genome, feature, terms);
  } else {
    step_cell(shape, genome, state, feature, terms);
  }
  for (int output = 0; output < shape.outputs; ++output) {
    action[output] = read_out(genome + shape.readout() + output * shape.features(), feature,
                              shape.features(), genome[shape.readout_bias() + output]);
  }
}

Controller::Controller(Policy policy)
    : policy_(std::move(policy)), state_(shape().states()), action_(shape().outputs) {
  std::size_t const inputs = shape().inputs;
  std::size_t const genes = shape().genes();
  if (policy_.genome.size() != genes || policy_.mean.size() != inputs ||
      policy_.scale.size() != inputs) {
    throw std::invalid_argument(
        "a policy needs shape.genes() genes, and a mean and scale an input");
  }
  if (!policy_.has_sound_links())
    throw std::invalid_argument("a link needs a feature as its source, or -1");
}

bool Policy::has_sound_links() const {
  auto const sources = genome.begin() + shape.link_sources();
  return std::all_of(sources, sources + shape.links(), [&](float source) {
    return source >= -1 && source < static_cast<float>(shape.features()) &&
           source == std::floor(source);
  });
}

void Controller::reset() { std::fill(state_.begin(), state_.end(), 0.0F); }

std::vector<float> const& Controller::act(std::vector<float> const& observation) {
  if (observation.size() != policy_.mean.size()) {
    throw std::invalid_argument("an observation needs shape.inputs values");
  }
  forward({shape(), policy_.genome.data(), policy_.mean.data(), policy_.scale.data()},
          observation.data(), state_.data(), action_.data());
  return action_;
}

}  // namespace yoke::neural
