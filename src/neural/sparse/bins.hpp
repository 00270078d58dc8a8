#pragma once

#include <optional>

#include "tiles.hpp"

// Propagation blocking (Beamer, Asanovic and Patterson, 2017). In a large network with scattered
// sources, each value that a tile gathers costs a whole sector of the cache. So a first kernel
// keeps a block of values in scratch memory, and writes a copy for each connection from that block
// into a bin of the connection's tile. A second kernel then reads each tile's bins in order.
namespace yoke::neural {

// Bins are padded to whole sectors of 16-bit values.
constexpr int bin_unit = 16;

struct BinPlan {
  std::vector<Tile> tiles;  // Their ranges are those of their bins.
  int neurons;
  int block_size;         // In neurons.
  std::vector<int> bins;  // (tile, block): the units in each.
};

// Returns nothing if bins cannot hold the network, or with `only_if_faster`, if tiles would be.
std::optional<BinPlan> plan_bins(Exec const& exec, WiringStats const& stats, Pieces const& wiring,
                                 bool only_if_faster);

template <class Value>
struct SourceBins {
  SourceBins(Exec const& exec, BinPlan const& plan, Pieces const& wiring,
             Arithmetic<Value> const& arithmetic);

  [[nodiscard]] double bytes() const {
    return bytes_of(tiles, pieces, weights, copies, block_starts, sources, destinations);
  }

  // By tile, and then by block. Padding has weight 0.
  DeviceVector<Tile> tiles;
  DeviceVector<std::uint16_t> pieces;
  DeviceVector<Value> weights, copies;
  int largest_tile = 0;  // In pieces.

  // By block, and then by tile.
  DeviceVector<int> block_starts;       // In units.
  DeviceVector<std::uint16_t> sources;  // Counted from the block's first neuron.
  DeviceVector<int> destinations;       // (unit): its place among the units of `copies`.
  int neurons, block_size;
};

// Queues one step. The caller must then call join_pieces() to finish the long neurons.
template <class Value>
void step_bins(Exec const& exec, SourceBins<Value> const& bins, Step<Value> const& step);

}  // namespace yoke::neural
