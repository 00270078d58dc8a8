#pragma once

#include <map>
#include <vector>

#include "yoke/neural/wiring.hpp"

// What the host must know of a wiring to lay it out.
namespace yoke::neural {

// A neuron with more inputs is long. Its sum is made in pieces of this many, which are then added
// in order. That fixes a float's rounding, and spreads a huge row over the device.
constexpr int piece_inputs = 64;

// A neuron with more pieces is a hub. Piece i is first added to chain i % piece_chains.
constexpr int piece_chains = 128;

// Pieces are numbered: first one for each neuron, empty if it is long, and then the long ones'.
struct WiringStats {
  explicit WiringStats(Wiring const& wiring);
  explicit WiringStats(RandomWiring const& wiring);

  [[nodiscard]] int pieces() const { return static_cast<int>(lengths.size()); }

  // How many long neurons come before this one.
  [[nodiscard]] int long_before(int neuron) const;

  int neurons = 0;
  std::int64_t connections = 0;
  float largest_weight = 0;
  std::map<int, std::int64_t> fan_ins;
  std::vector<std::uint8_t> lengths;  // (piece)
  std::vector<int> long_neurons;
  std::vector<int> long_starts;  // (long neuron + 1): its first piece.
  std::vector<int> hubs;         // Among the long neurons.

  // The first neurons of runs that no connection leaves, and the end. Tiny runs are joined.
  std::vector<int> parts = {0};

 private:
  void count(std::vector<int> const& fan_in);
  void may_part_at(int neuron);
};

}  // namespace yoke::neural
