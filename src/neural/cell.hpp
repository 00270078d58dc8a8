#pragma once

#include "yoke/core/math.hpp"
#include "yoke/neural/shape.hpp"

// The arithmetic that the host's loops and the device's teams share, for the cells of Elman (1990),
// of Cho and others (GRU, 2014) and of Hochreiter and Schmidhuber (LSTM, 1997).
//
// A column has two sums, each a chain of fused multiply-adds in row order: the input term starts at
// the bias and runs over the inputs, and the recurrent term starts at zero and runs over the units.
// A unit of an MLP has only an input term, which runs over the layer before.
namespace yoke::neural {

YOKE_INLINE float normalised(float observation, float mean, float scale) {
  return (observation - mean) * scale;
}

// A sparse cell's input term, which runs over the unit's links. Its recurrent term is zero.
template <class Floats>
YOKE_INLINE float linked_sum(Shape const& shape, float const* genome, int unit, Floats feature) {
  float sum = genome[unit];
  for (int link = unit; link < shape.links(); link += shape.hidden) {
    auto const source = static_cast<int>(genome[shape.link_sources() + link]);
    if (source >= 0) sum = fmaf(genome[shape.link_weights() + link], feature[source], sum);
  }
  return sum;
}

// Returns the unit's next output. Both terms point at its first gate; `memory` is an LSTM's cell.
template <Cell cell, class Floats>
YOKE_INLINE float next_output(Floats input_term, Floats recurrent_term, int hidden, float output,
                              float& memory) {
  if constexpr (cell == Cell::gru) {
    float const reset_gate = math::sigmoid(input_term[0] + recurrent_term[0]);
    float const update_gate = math::sigmoid(input_term[hidden] + recurrent_term[hidden]);
    float const candidate =
        math::tanh(fmaf(reset_gate, recurrent_term[2 * hidden], input_term[2 * hidden]));
    output = fmaf(update_gate, output - candidate, candidate);
  } else if constexpr (cell == Cell::lstm) {
    float const input_gate = math::sigmoid(input_term[0] + recurrent_term[0]);
    float const forget_gate = math::sigmoid(input_term[hidden] + recurrent_term[hidden]);
    float const candidate = math::tanh(input_term[2 * hidden] + recurrent_term[2 * hidden]);
    float const output_gate = math::sigmoid(input_term[3 * hidden] + recurrent_term[3 * hidden]);
    memory = fmaf(forget_gate, memory, input_gate * candidate);
    output = output_gate * math::tanh(memory);
  } else {
    output = math::tanh(input_term[0] + recurrent_term[0]);
  }
  return output;
}

// An output's sum is split into this many partial sums: feature i goes to i % readout_lanes.
constexpr int readout_lanes = 16;

// The result is never NaN, which in a slot means that there is no answer yet.
YOKE_INLINE float action_from(float const* lane, float bias) {
  float sum = bias;
  for (int i = 0; i < readout_lanes; ++i) sum += lane[i];
  return math::clamp(sum, -1.0F, 1.0F);
}

}  // namespace yoke::neural
