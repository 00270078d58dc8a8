#include "cma.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace yoke::search::cma {
namespace {

constexpr int sum_chunk = 256;  // Genes in each partial sum.

}  // namespace

std::vector<float> recombination_weights(int population) {
  std::vector<float> weights(population / 2);
  float const half = static_cast<float>(weights.size()) + 0.5F;
  for (std::size_t i = 0; i < weights.size(); ++i)
    weights[i] = math::log(half / static_cast<float>(i + 1));
  double const sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (float& weight : weights) weight = static_cast<float>(weight / sum);
  return weights;
}

Rates::Rates(double n, std::vector<float> const& weights, double speed) : genes(n) {
  double squares = 0;
  for (double const weight : weights) squares += weight * weight;
  mass = 1 / squares;
  step_path = (mass + 2) / (n + mass + 5);
  step_gain = std::sqrt(step_path * (2 - step_path) * mass);
  damping = 1 + step_path + 2 * std::max(0.0, std::sqrt(std::max(mass - 1, 0.0) / (n + 1)) - 1);
  shape_path = (4 + mass / n) / (n + 4 + 2 * mass / n);
  shape_gain = std::sqrt(shape_path * (2 - shape_path) * mass);
  rank_one = speed * 2 / ((n + 1.3) * (n + 1.3) + mass);
  rank_many =
      std::min(1 - rank_one, speed * 2 * (mass - 2 + 1 / mass) / ((n + 2) * (n + 2) + mass));
  normal_length = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
}

void start(Exec const& exec, Distribution const& distribution, float sigma) {
  std::vector<double> scalars(scalar_count, 1);
  scalars[sigma_at] = sigma;
  to_device(exec, Kokkos::subview(distribution.scalars, std::pair(0, int{scalar_count})), scalars);
  Kokkos::deep_copy(exec, row(distribution.state, variance_row), 1.0F);
}

DeviceVector<double> partials_for(Exec const& exec, Distribution const& distribution) {
  return DeviceVector<double>(labelled(exec, "yoke::search::partials"),
                              math::divide_up(distribution.spread.size(), sum_chunk));
}

void adapt_step(Exec const& exec, Distribution const& of, DeviceVector<float const> const& noise,
                DeviceVector<double> const& partials, Rates const& rates) {
  Kokkos::parallel_for(
      "yoke::search::extend_step_path", Range(exec, 0, partials.extent_int(0)),
      KOKKOS_LAMBDA(Index chunk) {
        double squares = 0;
        for (Index gene = chunk * sum_chunk; gene < (chunk + 1) * sum_chunk; ++gene) {
          if (gene >= of.spread.extent_int(0) || of.spread(gene) == 0) continue;
          float& path = of.state(step_path_row, gene);
          path = static_cast<float>((1 - rates.step_path) * path + rates.step_gain * noise(gene));
          squares += double{path} * path;
        }
        partials(chunk) = squares;
      });
  Kokkos::parallel_for(
      "yoke::search::adapt_step", Range(exec, 0, 1), KOKKOS_LAMBDA(Index) {
        double squares = 0;
        for (int chunk = 0; chunk < partials.extent_int(0); ++chunk) squares += partials(chunk);
        double const length = sqrt(squares) / rates.normal_length;
        double const bias = of.scalars(path_bias_at) *=
            (1 - rates.step_path) * (1 - rates.step_path);
        of.scalars(path_open_at) = length < (1.4 + 2 / (rates.genes + 1)) * sqrt(1 - bias) ? 1 : 0;
        // exp x = (1 + t) / (1 - t) with t = tanh(x / 2), which is the same on every backend.
        double const t = math::tanh(
            static_cast<float>(fmin(rates.step_path / rates.damping * (length - 1), 1.0) / 2));
        double const sigma = of.scalars(last_sigma_at) = of.scalars(sigma_at);
        of.scalars(sigma_at) = fmin(fmax(sigma * (1 + t) / (1 - t), 1e-12), 1e6);
      });
}

}  // namespace yoke::search::cma
