#pragma once

#include <array>
#include <vector>

#include "yoke/core/portable.hpp"

namespace yoke::neural {

enum class Cell { rnn, gru, lstm };
constexpr std::array<char const*, 3> cell_names = {"rnn", "gru", "lstm"};

constexpr int max_hidden = 1024;

// A recurrent layer, and a linear readout that sees both the inputs and the hidden units.
//
// A genome is five row-major blocks, in this order:
//   bias (column), input weights (input, column), recurrent weights (hidden, column),
//   readout (output, feature), readout bias (output).
// Column gate * hidden + unit feeds one gate of one unit. Features are the inputs, then the units.
struct Shape {
  Cell cell = Cell::rnn;
  int inputs = 0;
  int hidden = 0;
  int outputs = 0;

  [[nodiscard]] YOKE_INLINE int gates() const {
    return cell == Cell::rnn ? 1 : (cell == Cell::gru ? 3 : 4);
  }
  [[nodiscard]] YOKE_INLINE int columns() const { return gates() * hidden; }
  [[nodiscard]] YOKE_INLINE int features() const { return inputs + hidden; }

  // The units' outputs; for an LSTM, their memories follow.
  [[nodiscard]] YOKE_INLINE int states() const { return cell == Cell::lstm ? 2 * hidden : hidden; }

  // Where each block starts.
  [[nodiscard]] YOKE_INLINE int input_weights() const { return columns(); }
  [[nodiscard]] YOKE_INLINE int recurrent_weights() const { return (1 + inputs) * columns(); }
  [[nodiscard]] YOKE_INLINE int readout() const { return (1 + features()) * columns(); }
  [[nodiscard]] YOKE_INLINE int readout_bias() const { return readout() + outputs * features(); }
  [[nodiscard]] YOKE_INLINE int genes() const { return readout_bias() + outputs; }
};

// The standard deviation of each gene in a new network. The readout starts at zero, and at a
// `scale` of 1 the units see a drive of unit variance and their echoes fade.
std::vector<float> initial_spread(Shape const& shape, float scale);

// How far a search should move each gene, relative to a weight from an input to an output. A step
// then disturbs the actions about equally at any number of units.
std::vector<float> step_spread(Shape const& shape);

}  // namespace yoke::neural
