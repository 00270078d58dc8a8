#pragma once

#include <array>
#include <vector>

#include "yoke/core/portable.hpp"

namespace yoke::neural {

enum class Cell { rnn, gru, lstm, sparse, mlp };
constexpr std::array<char const*, 5> cell_names = {"rnn", "gru", "lstm", "sparse", "mlp"};

constexpr int max_hidden = 1024;
constexpr int no_stats = -1;  // In place of a row of observation sums, where none are wanted.
constexpr int max_fan_in = 256;
constexpr int max_layers = 4;

// A layer of an MLP in a genome: its bias (unit), and then its weights (input, unit).
struct Layer {
  [[nodiscard]] YOKE_INLINE int weights() const { return bias + units; }
  [[nodiscard]] YOKE_INLINE int end() const { return weights() + inputs * units; }

  int bias, inputs, units;
};

// A recurrent layer or an MLP, and a linear readout that sees both the inputs and the hidden units.
//
// A genome is five row-major blocks, in this order:
//   bias (column), input weights (input, column), recurrent weights (hidden, column),
//   readout (output, feature), readout bias (output).
// Column gate * hidden + unit feeds one gate of one unit. Features are the inputs, then the units.
//
// A sparse cell has, in place of the input and recurrent weights, weights (link, unit) and sources
// (link, unit). A source is the number of a feature, or -1 where the link is not in use.
//
// An MLP has its layers in place of the first three blocks. The last one's units are the features.
struct Shape {
  Cell cell = Cell::rnn;
  int inputs = 0;
  int hidden = 0;
  int outputs = 0;
  int fan_in = 0;               // The number of links into each unit of a sparse cell.
  int widths[max_layers] = {};  // Of an MLP's layers, and then zeros. mlp_shape() sets them.

  // These give the number of an MLP's layers, which is 0 for another cell, and one of them.
  [[nodiscard]] YOKE_INLINE int depth() const {
    int count = 0;
    for (int const width : widths) count += width > 0 ? 1 : 0;
    return count;
  }
  [[nodiscard]] YOKE_INLINE Layer layer(int number) const {
    Layer found = {0, inputs, widths[0]};
    for (int i = 1; i < max_layers; ++i) {
      if (i <= number) found = {found.end(), found.units, widths[i]};
    }
    return found;
  }
  [[nodiscard]] std::vector<int> layers() const { return {widths, widths + depth()}; }

  // Returns the most units in any layer.
  [[nodiscard]] YOKE_INLINE int widest() const {
    int most = hidden;
    for (int const width : widths) most = width > most ? width : most;
    return most;
  }

  // These count the gates of a unit, and the columns, links and features of the network.
  [[nodiscard]] YOKE_INLINE int gates() const {
    return cell == Cell::lstm ? 4 : (cell == Cell::gru ? 3 : 1);
  }
  [[nodiscard]] YOKE_INLINE int columns() const {
    return cell == Cell::mlp ? widths[0] : gates() * hidden;
  }
  [[nodiscard]] YOKE_INLINE int links() const { return cell == Cell::sparse ? fan_in * hidden : 0; }
  [[nodiscard]] YOKE_INLINE int features() const { return inputs + hidden; }

  // The size of the recurrent state: the units' outputs, followed by an LSTM's cell states.
  [[nodiscard]] YOKE_INLINE int states() const {
    return (cell == Cell::mlp ? 0 : hidden) + memories();
  }
  [[nodiscard]] YOKE_INLINE int memories() const { return cell == Cell::lstm ? hidden : 0; }

  // These give the offset of each block in the genome, and genes() gives its length.
  [[nodiscard]] YOKE_INLINE int input_weights() const { return columns(); }
  [[nodiscard]] YOKE_INLINE int recurrent_weights() const { return (1 + inputs) * columns(); }
  [[nodiscard]] YOKE_INLINE int link_weights() const { return columns(); }
  [[nodiscard]] YOKE_INLINE int link_sources() const { return columns() + links(); }
  [[nodiscard]] YOKE_INLINE int readout() const {
    if (cell == Cell::mlp) return layer(depth() - 1).end();
    return columns() + (cell == Cell::sparse ? 2 * links() : features() * columns());
  }
  [[nodiscard]] YOKE_INLINE int readout_bias() const { return readout() + outputs * features(); }
  [[nodiscard]] YOKE_INLINE int genes() const { return readout_bias() + outputs; }

  bool operator==(Shape const& other) const {
    return cell == other.cell && inputs == other.inputs && hidden == other.hidden &&
           outputs == other.outputs && links() == other.links() && layers() == other.layers();
  }
};

// Returns the shape of a network of tanh layers. Throws std::invalid_argument unless there are 1 to
// max_layers, each of 1 to max_hidden units.
Shape mlp_shape(int inputs, std::vector<int> const& layers, int outputs);

// Whether one step fits in a GPU team's scratch memory. The OpenMP build applies the same limit, so
// that a deck that is valid for one build is valid for the other.
bool fits_a_team(Shape const& shape);

// Returns each gene's standard deviation in a new network. The readout starts at zero. At a `scale`
// of 1, the units' input terms have unit variance and their recurrent terms decay.
std::vector<float> initial_spread(Shape const& shape, float scale);

// Returns how far a search should move each gene, relative to an input-to-output weight. A search
// step then perturbs the actions about equally for any number of units.
std::vector<float> step_spread(Shape const& shape);

}  // namespace yoke::neural
