#include "neural/sparse/spmv.hpp"

#include "sparse_scene.hpp"

namespace yoke::neural {
namespace {

void network_by_kokkos_kernels(benchmark::State& state) {
  RandomWiring const wiring{1, static_cast<int>(state.range(0))};
  auto const start = scattered_values(wiring.neurons);
  SpmvNetwork network(written_out(wiring), start);
  auto const advance = [&](int steps) {
    for (int step = 0; step < steps; ++step) {
      network.multiply();
      network.apply_tanh();
    }
    Exec().fence();  // The clock is read next.
  };
  advance(1);
  if (!follows(wiring, start, to_host(Exec(), network.values), 1e-3)) {
    return state.SkipWithError("the values differ from the serial ones");
  }
  int const steps = 10'000'000 / wiring.neurons + 1;
  for ([[maybe_unused]] auto const _ : state) advance(steps);
  report_steps(state, steps, 1.0 * wiring.neurons * wiring.most_inputs);
}

BENCHMARK(network_by_kokkos_kernels)->Arg(100'000)->Arg(10'000'000)->Apply(timed_briefly);

}  // namespace
}  // namespace yoke::neural
