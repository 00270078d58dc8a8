#pragma once

#include "wiring_stats.hpp"
#include "yoke/core/kokkos.hpp"

namespace yoke::neural {

// Gives kernels the connections of a stored or a generated wiring, to fill a layout from.
class Pieces {
 public:
  Pieces(Exec const& exec, WiringStats const& stats, RandomWiring const& wiring)
      : neurons_(stats.neurons),
        random_(wiring),
        lengths_(borrowed(exec, "yoke::neural::lengths", stats.lengths)),
        long_neurons_(borrowed(exec, "yoke::neural::long_neurons", stats.long_neurons)),
        long_starts_(borrowed(exec, "yoke::neural::long_starts", stats.long_starts)) {}

  Pieces(Exec const& exec, WiringStats const& stats, Wiring const& wiring)
      : Pieces(exec, stats, RandomWiring()) {
    starts_ = borrowed(exec, "yoke::neural::given_starts", wiring.starts);
    sources_ = borrowed(exec, "yoke::neural::given_sources", wiring.sources);
    weights_ = borrowed(exec, "yoke::neural::given_weights", wiring.weights);
  }

  // Calls visit(index within the piece, connection).
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_inputs(int piece, Visit const& visit) const {
    int neuron = piece;
    int first = 0;
    if (piece >= neurons_) {
      int const owner = last_not_above(long_starts_, piece);
      neuron = long_neurons_(owner);
      first = (piece - long_starts_(owner)) * piece_inputs;
    }
    for (int i = 0; i < lengths_(piece); ++i) {
      if (starts_.size() == 0) {
        visit(i, random_.connection(neuron, first + i));
      } else {
        Index const at = starts_(neuron) + first + i;
        visit(i, Connection{sources_(at), weights_(at)});
      }
    }
  }

 private:
  int neurons_;
  RandomWiring random_;
  DeviceVector<std::uint8_t const> lengths_;
  DeviceVector<int const> long_neurons_, long_starts_;
  DeviceVector<Index const> starts_;
  DeviceVector<int const> sources_;
  DeviceVector<float const> weights_;
};

}  // namespace yoke::neural
