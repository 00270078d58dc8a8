#pragma once

#include <array>
#include <vector>

#include "yoke/core/portable.hpp"

namespace yoke::neural {

enum class Cell { rnn, gru, lstm, sparse };
constexpr std::array<char const*, 4> cell_names = {"rnn", "gru", "lstm", "sparse"};

constexpr int max_hidden = 1024;
constexpr int max_fan_in = 256;

// A recurrent layer, and a linear readout that sees both the inputs and the hidden units.
//
// A genome is five row-major blocks, in this order:
//   bias (column), input weights (input, column), recurrent weights (hidden, column),
//   readout (output, feature), readout bias (output).
// Column gate * hidden + unit feeds one gate of one unit. Features are the inputs, then the units.
//
// A sparse cell has, in place of the input and recurrent weights, weights (link, unit) and sources
// (link, unit). A source is the number of a feature, or -1 where the link is not in use.
struct Shape {
  Cell cell = Cell::rnn;
  int inputs = 0;
  int hidden = 0;
  int outputs = 0;
  int fan_in = 0;  // The links of a sparse cell's unit.

  [[nodiscard]] YOKE_INLINE int gates() const {
    return cell == Cell::lstm ? 4 : (cell == Cell::gru ? 3 : 1);
  }
  [[nodiscard]] YOKE_INLINE int columns() const { return gates() * hidden; }
  [[nodiscard]] YOKE_INLINE int links() const { return cell == Cell::sparse ? fan_in * hidden : 0; }
  [[nodiscard]] YOKE_INLINE int features() const { return inputs + hidden; }

  // The units' outputs; for an LSTM, their memories follow.
  [[nodiscard]] YOKE_INLINE int states() const { return cell == Cell::lstm ? 2 * hidden : hidden; }

  // Where each block starts.
  [[nodiscard]] YOKE_INLINE int input_weights() const { return columns(); }
  [[nodiscard]] YOKE_INLINE int recurrent_weights() const { return (1 + inputs) * columns(); }
  [[nodiscard]] YOKE_INLINE int link_weights() const { return columns(); }
  [[nodiscard]] YOKE_INLINE int link_sources() const { return columns() + links(); }
  [[nodiscard]] YOKE_INLINE int readout() const {
    return columns() + (cell == Cell::sparse ? 2 * links() : features() * columns());
  }
  [[nodiscard]] YOKE_INLINE int readout_bias() const { return readout() + outputs * features(); }
  [[nodiscard]] YOKE_INLINE int genes() const { return readout_bias() + outputs; }

  bool operator==(Shape const& other) const {
    return cell == other.cell && inputs == other.inputs && hidden == other.hidden &&
           outputs == other.outputs && links() == other.links();
  }
};

// Whether a GPU's team has the scratch memory for a step. Both builds ask, so that a deck suits
// both.
bool fits_a_team(Shape const& shape);

// The standard deviation of each gene in a new network. The readout starts at zero, and at a
// `scale` of 1 the units see a drive of unit variance and their echoes fade.
std::vector<float> initial_spread(Shape const& shape, float scale);

// How far a search should move each gene, relative to a weight from an input to an output. A step
// then disturbs the actions about equally at any number of units.
std::vector<float> step_spread(Shape const& shape);

}  // namespace yoke::neural
