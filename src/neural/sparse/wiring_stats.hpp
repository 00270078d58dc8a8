#pragma once

#include <map>
#include <vector>

#include "yoke/neural/sparse.hpp"

// The host's analysis of a wiring, before it is laid out on the device.
namespace yoke::neural {

// A neuron with more inputs than this is called long. Its sum is split into pieces of this size,
// which are then added in order. That fixes float rounding, and spreads a huge row over the device.
constexpr int piece_inputs = 64;

// A neuron with more pieces is a hub. Its piece i is first added to partial sum i % piece_chains.
constexpr int piece_chains = 128;

// Piece i < neurons is neuron i, and is empty if that is long. The long neurons' pieces follow.
struct WiringStats {
  explicit WiringStats(Wiring const& wiring);
  explicit WiringStats(RandomWiring const& wiring);

  [[nodiscard]] int pieces() const { return static_cast<int>(lengths.size()); }

  int neurons = 0;
  std::int64_t connections = 0;
  float largest_weight = 0;
  std::map<int, std::int64_t> fan_ins;
  std::vector<std::uint8_t> lengths;  // (piece)
  std::vector<int> long_neurons;
  std::vector<int> long_starts;  // (long neuron + 1): the first piece of each.
  std::vector<int> hubs;         // Indices into long_neurons.

  // The boundaries of parts: ranges of neurons that no connection leaves. Tiny ones are merged.
  std::vector<int> parts = {0};

 private:
  void count(std::vector<int> const& fan_in);
  void may_part_at(int neuron);
};

using NetworkMaker = std::unique_ptr<SparseNetwork> (*)(Wiring const&, SparseSettings const&);

// Returns a network that is renumbered breadth first internally, unseen by the caller. Returns null
// unless that brings many sources near their neurons, as in a shuffled mesh but not a random graph.
std::unique_ptr<SparseNetwork> renumber_if_nearer(Wiring const& wiring,
                                                  SparseSettings const& settings,
                                                  NetworkMaker make);

}  // namespace yoke::neural
