#include "yoke/neural/normaliser.hpp"

namespace yoke::neural {

Normaliser::Normaliser(Exec const& exec, int inputs)
    : totals(labelled(exec, "yoke::neural::totals"), 3, inputs),
      mean(labelled(exec, "yoke::neural::mean"), inputs),
      scale(labelled(exec, "yoke::neural::scale"), inputs) {
  Kokkos::deep_copy(exec, scale, 1.0F);
}

void absorb(Exec const& exec, Normaliser const& normaliser,
            DeviceMatrix<double const> const& tallies, DeviceVector<int const> const& steps,
            double variance_floor) {
  Index const inputs = normaliser.mean.extent_int(0);
  Index const episodes = steps.extent_int(0);
  Kokkos::parallel_for(
      "yoke::neural::absorb", Range(exec, 0, inputs), KOKKOS_LAMBDA(Index input) {
        double count = normaliser.totals(0, input);
        double sum = normaliser.totals(1, input);
        double squares = normaliser.totals(2, input);
        for (Index episode = 0; episode < episodes; ++episode) {
          if (steps(episode) == 0) continue;
          count += steps(episode);
          sum += tallies(episode, input);
          squares += tallies(episode, inputs + input);
        }
        if (count == 0) return;
        normaliser.totals(0, input) = count;
        normaliser.totals(1, input) = sum;
        normaliser.totals(2, input) = squares;
        double const mean = sum / count;
        double const variance = squares / count - mean * mean;
        normaliser.mean(input) = static_cast<float>(mean);
        normaliser.scale(input) = static_cast<float>(1 / sqrt(fmax(variance, variance_floor)));
      });
}

void copy(Exec const& exec, Normaliser const& to, Normaliser const& from) {
  Kokkos::deep_copy(exec, to.totals, from.totals);
  Kokkos::deep_copy(exec, to.mean, from.mean);
  Kokkos::deep_copy(exec, to.scale, from.scale);
}

}  // namespace yoke::neural
