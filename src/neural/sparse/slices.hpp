#pragma once

#include "step.hpp"

// Sliced ELLPACK (Kreutzer and others, 2014): 32 pieces of similar length are interleaved, so that
// the lanes' loads coalesce.
namespace yoke::neural {

constexpr int slice_lanes = 32;
constexpr int no_piece = -1;

// The first neuron, slice and long neuron of a part (see WiringStats::parts).
struct Part {
  int neuron, slice, long_neuron;
};

// Sources are relative to their part's first neuron. Padding has weight 0.
template <class Value, class Source>
struct Slices {
  // `boundaries` holds each part's first neuron, and then the neuron count.
  Slices(Exec const& exec, WiringStats const& stats, Pieces const& wiring,
         std::vector<int> const& boundaries, Arithmetic<Value> const& arithmetic);

  [[nodiscard]] double bytes() const { return bytes_of(parts, starts, pieces, sources, weights); }

  DeviceVector<Part const> parts;    // (part + 1)
  DeviceVector<Index const> starts;  // (slice + 1)
  DeviceVector<int const> pieces;    // (slice * lane)
  DeviceVector<Source> sources;      // (start + input * slice_lanes + lane)
  DeviceVector<Value> weights;
  int largest_part = 0;  // In neurons.
};

template <class Value>
using WholeSlices = Slices<Value, int>;
template <class Value>
using ResidentSlices = Slices<Value, std::uint16_t>;

// The most neurons whose values fit in a team's scratch memory, double-buffered.
template <class Value>
constexpr int most_resident = team_scratch_bytes / (2 * sizeof(Value));

// SliceLanes has the GPU's kernels and SliceCores the CPU's. After step_one() or step_batch(), the
// caller must call join_pieces() to finish the long neurons.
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
