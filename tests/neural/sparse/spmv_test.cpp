#include "spmv.hpp"

#include <gtest/gtest.h>

#include "support/samples.hpp"
#include "wirings.hpp"
#include "yoke/neural/sparse.hpp"

namespace yoke::neural {
namespace {

// The two add in different orders, so they differ by the rounding of the terms' magnitudes.
TEST(Sparse, FloatsAgreeWithKokkosKernels) {
  std::mt19937 random(1);
  auto wirings = published_wirings();
  for (int const neurons : {1, 33, 4000}) wirings.push_back(awkward_network(random, neurons, 3000));
  for (Wiring const& wiring : wirings) {
    auto const start = test::uniform_values(random, wiring.neurons(), -1, 1);
    SpmvNetwork peer(wiring, start);
    peer.multiply();
    auto const expected = to_host(Exec(), peer.values);
    auto const network = make_network(wiring, {Values::float32, Activation::linear});
    network->set_values(start);
    network->advance(1);
    auto const values = network->values();
    for (int neuron = 0; neuron < wiring.neurons(); ++neuron) {
      double magnitude = 0;
      for (auto i = wiring.starts[neuron]; i < wiring.starts[neuron + 1]; ++i) {
        magnitude += std::abs(wiring.weights[i] * start[wiring.sources[i]]);
      }
      ASSERT_NEAR(values[neuron], expected[neuron], 4e-7 * magnitude) << wiring.neurons();
    }
  }
}

}  // namespace
}  // namespace yoke::neural
