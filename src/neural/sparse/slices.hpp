#pragma once

#include "pieces.hpp"
#include "step.hpp"

// Sliced ELLPACK (Kreutzer and others, 2014): 32 pieces of like length lie side by side, so that
// lanes read neighbouring words.
namespace yoke::neural {

constexpr int slice_lanes = 32;
constexpr int no_piece = -1;

// Where a part's share of each list begins.
struct Part {
  int neuron, slice, long_neuron;
};

// Source counts from the part's first neuron. Padding has weight 0.
template <class Value, class Source>
struct Slices {
  // `boundaries` are the parts' first neurons, and the end.
  Slices(Exec const& exec, WiringStats const& stats, Pieces const& wiring,
         std::vector<int> const& boundaries, Arithmetic<Value> const& arithmetic);

  [[nodiscard]] double bytes() const { return bytes_of(parts, starts, pieces, sources, weights); }

  DeviceVector<Part const> parts;    // (part + 1)
  DeviceVector<Index const> starts;  // (slice + 1)
  DeviceVector<int const> pieces;    // (slice * lane)
  DeviceVector<Source> sources;      // (start + input * slice_lanes + lane)
  DeviceVector<Value> weights;
  int largest_part = 0;  // Neurons.
};

template <class Value>
using WholeSlices = Slices<Value, int>;
template <class Value>
using ResidentSlices = Slices<Value, std::uint16_t>;

// The most neurons that a team's scratch memory holds twice.
template <class Value>
constexpr int most_resident = team_scratch_bytes / (2 * sizeof(Value));

// Each kernel comes in a GPU's shape, and for the host in a core's. The first two leave the long
// neurons to join_pieces().
template <class Value>
struct SliceLanes {
  static void step_one(Exec const&, WholeSlices<Value> const&, Step<Value> const&);
  static void step_batch(Exec const&, WholeSlices<Value> const&, Step<Value> const&);
  static void run_resident(Exec const&, ResidentSlices<Value> const&, Step<Value> const&,
                           int steps);
};

template <class Value>
struct SliceCores {
  static void step_one(Exec const&, WholeSlices<Value> const&, Step<Value> const&);
  static void step_batch(Exec const&, WholeSlices<Value> const&, Step<Value> const&);
  static void run_resident(Exec const&, ResidentSlices<Value> const&, Step<Value> const&,
                           int steps);
};

}  // namespace yoke::neural
