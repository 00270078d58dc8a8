#pragma once

#include "cell.hpp"
#include "yoke/core/detail/packed.hpp"

// A network's step in a single GPU thread or vector lane, with the bits of neural::forward().
namespace yoke::neural {

// `Floats` is anything that can be indexed and offset as a pointer can.
template <class Floats>
struct LaneNetwork {
  // Reads the normalised inputs and the units' outputs from `features`, and renews the latter.
  YOKE_INLINE void forward(Floats actions) const {
    if (shape.cell == Cell::mlp) {
      step_layers();
    } else {
      step_cell();
    }
    for (int output = 0; output < shape.outputs; ++output) actions[output] = read_out(output);
  }

  Shape const& shape;
  float const* genome;
  Floats features;
  Floats memory;  // An LSTM's cells.
  Floats terms;   // Room for two for each column, or for the widest layer.

 private:
  static YOKE_INLINE bool is_aligned(float const* genes) {
    return reinterpret_cast<std::uintptr_t>(genes) % sizeof(Packed<float, 4>) == 0;
  }

  // Neighbouring threads have other genomes, so a GPU is best at few and wide loads.
  template <int count>
  static YOKE_INLINE void fetch(float const* genes, float* values) {
#ifdef __CUDA_ARCH__
    if constexpr (count % 4 == 0) {
      YOKE_UNROLLED
      for (int i = 0; i < count; i += 4) {
        float4 const four = __ldg(reinterpret_cast<float4 const*>(genes + i));
        memcpy(values + i, &four, sizeof four);
      }
    } else {
      *values = __ldg(genes);
    }
#else
    memcpy(values, genes, count * sizeof(float));
#endif
  }

  // Moves `weights` past the rows.
  template <int count>
  static YOKE_INLINE void add_rows(float const*& weights, int columns, Floats values, int rows,
                                   float* sums) {
    YOKE_UNROLLED_8
    for (int row = 0; row < rows; ++row, weights += columns, values = values + 1) {
      float weight[count];
      fetch<count>(weights, weight);
      float const value = values[0];
      for (int i = 0; i < count; ++i) sums[i] = fmaf(weight[i], value, sums[i]);
    }
  }

  // The layers write to `terms` and to the features in turn, and the last one to the features.
  YOKE_INLINE void step_layers() const {
    Floats from = features;
    YOKE_ROLLED
    for (int i = 0; i < shape.depth(); ++i) {
      Layer const layer = shape.layer(i);
      Floats const to = (shape.depth() - i) % 2 == 0 ? terms : features + shape.inputs;
      int unit = 0;
      if (layer.units % 4 == 0 && is_aligned(genome + layer.bias)) {
        YOKE_ROLLED
        for (; unit + 16 <= layer.units; unit += 16) fire<16>(layer, unit, from, to);
        YOKE_ROLLED
        for (; unit + 8 <= layer.units; unit += 8) fire<8>(layer, unit, from, to);
      }
      YOKE_ROLLED
      for (; unit < layer.units; ++unit) fire<1>(layer, unit, from, to);
      from = to;
    }
  }

  template <int count>
  YOKE_INLINE void fire(Layer const& layer, int first, Floats from, Floats to) const {
    float sums[count];
    fetch<count>(genome + layer.bias + first, sums);
    float const* weights = genome + layer.weights() + first;
    add_rows<count>(weights, layer.units, from, layer.inputs, sums);
    for (int i = 0; i < count; ++i) sums[i] = math::tanh(sums[i]);
    for (int i = 0; i < count; ++i) to[first + i] = sums[i];
  }

  YOKE_INLINE void step_cell() const {
    int const columns = shape.columns();
    if (shape.cell == Cell::sparse) {
      for (int unit = 0; unit < columns; ++unit) {
        terms[unit] = linked_sum(shape, genome, unit, features);
        terms[columns + unit] = 0;
      }
    } else if (columns % 4 == 0 && is_aligned(genome)) {
      int column = 0;
      for (; column + 8 <= columns; column += 8) sum_columns<8>(column);
      if (column < columns) sum_columns<4>(column);
    } else {
      for (int column = 0; column < columns; ++column) sum_columns<1>(column);
    }
    if (shape.cell == Cell::lstm) {
      update_units<Cell::lstm>();
    } else if (shape.cell == Cell::gru) {
      update_units<Cell::gru>();
    } else {
      update_units<Cell::rnn>();
    }
  }

  template <int count>
  YOKE_INLINE void sum_columns(int first) const {
    int const columns = shape.columns();
    float sums[count];
    fetch<count>(genome + first, sums);
    float const* weights = genome + shape.input_weights() + first;
    YOKE_ROLLED
    for (int part = 0; part < 2; ++part) {
      add_rows<count>(weights, columns, features + part * shape.inputs,
                      part == 0 ? shape.inputs : shape.hidden, sums);
      for (int i = 0; i < count; ++i) {
        terms[part * columns + first + i] = sums[i];
        sums[i] = 0;
      }
    }
  }

  template <Cell cell>
  YOKE_INLINE void update_units() const {
    YOKE_ROLLED
    for (int unit = 0; unit < shape.hidden; ++unit) {
      float& output = features[shape.inputs + unit];
      float kept = cell == Cell::lstm ? memory[unit] : 0;
      output = next_output<cell>(terms + unit, terms + (shape.columns() + unit), shape.hidden,
                                 output, kept);
      if (cell == Cell::lstm) memory[unit] = kept;
    }
  }

  template <int width>
  YOKE_INLINE void add_block(float const* weights, int first, float* sums) const {
    int const left = shape.features() - first;
    Floats const values = features + first;
    weights += first;
    float weight[readout_lanes] = {};
    float value[readout_lanes] = {};
    YOKE_EACH_WORD
    for (int i = 0; i < readout_lanes; ++i) {
      if (i - i % width >= left) continue;
      if (i % width == 0) fetch<width>(weights + i, weight + i);
      value[i] = values[i];
    }
    for (int i = 0; i < readout_lanes; ++i) sums[i] = fmaf(weight[i], value[i], sums[i]);
  }

  [[nodiscard]] YOKE_INLINE float read_out(int output) const {
    int const count = shape.features();
    float const* const weights = genome + shape.readout() + output * count;
    float sums[readout_lanes] = {};
    int first = 0;
    if (count % 4 == 0 && is_aligned(weights)) {
      YOKE_ROLLED
      for (; first < count; first += readout_lanes) add_block<4>(weights, first, sums);
    }
    YOKE_ROLLED
    for (; first < count; first += readout_lanes) add_block<1>(weights, first, sums);
    return action_from(sums, genome[shape.readout_bias() + output]);
  }
};

}  // namespace yoke::neural
