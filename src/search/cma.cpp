#include <algorithm>
#include <cmath>
#include <numeric>

#include "genes.hpp"

namespace yoke::search {
namespace {

enum Row { mean_row, variance_row, step_path_row, shape_path_row, state_rows };
enum Scalar { sigma_at, last_sigma_at, path_bias_at, path_open_at, scalar_count };

constexpr int sum_chunk = 256;  // Genes in each partial sum.

// Returns the weights of the better half of the population, by rank. They sum to 1.
std::vector<float> recombination_weights(int population) {
  std::vector<float> weights(population / 2);
  float const half = static_cast<float>(weights.size()) + 0.5F;
  for (std::size_t i = 0; i < weights.size(); ++i)
    weights[i] = math::log(half / static_cast<float>(i + 1));
  double const sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (float& weight : weights) weight = static_cast<float>(weight / sum);
  return weights;
}

// The learning rates of Hansen's tutorial. A diagonal covariance learns (n + 2) / 3 times as fast.
struct Rates {
  Rates(double n, std::vector<float> const& weights) : genes(n) {
    double squares = 0;
    for (double const weight : weights) squares += weight * weight;
    double const mass = 1 / squares;
    step_path = (mass + 2) / (n + mass + 5);
    step_gain = std::sqrt(step_path * (2 - step_path) * mass);
    damping = 1 + step_path + 2 * std::max(0.0, std::sqrt(std::max(mass - 1, 0.0) / (n + 1)) - 1);
    shape_path = (4 + mass / n) / (n + 4 + 2 * mass / n);
    shape_gain = std::sqrt(shape_path * (2 - shape_path) * mass);
    rank_one = (n + 2) / 3 * 2 / ((n + 1.3) * (n + 1.3) + mass);
    rank_many = std::min(1 - rank_one,
                         (n + 2) / 3 * 2 * (mass - 2 + 1 / mass) / ((n + 2) * (n + 2) + mass));
    normal_length = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
  }

  double genes, step_path, step_gain, damping, shape_path, shape_gain, rank_one, rank_many;
  double normal_length;
};

struct Distribution {
  DeviceMatrix<float> state;
  DeviceVector<double> scalars;
  DeviceVector<float> spread;
};

// Samples the population. The extra last row gets the mean itself.
void draw_genomes(Exec const& exec, Distribution const& from, DeviceMatrix<float> const& genomes,
                  std::uint64_t seed, int generation) {
  int const population = genomes.extent_int(0) - 1;
  for_tiles(
      "yoke::search::sample", exec, population + 1, genomes.extent_int(1) / 4,
      KOKKOS_LAMBDA(int individual, int first, int end) {
        RandomId const id = identity(seed, Purpose::perturbation, generation, individual);
        float const sigma =
            individual < population ? static_cast<float>(from.scalars(sigma_at)) : 0;
        float const* const mean = &from.state(mean_row, 0);
        float const* const variance = &from.state(variance_row, 0);
        float const* const width = from.spread.data();
        float* const genome = &genomes(individual, 0);
        YOKE_INDEPENDENT
        for (int four = first; four < end; ++four) {
          auto const noise = normals(id, four);
          for (int i = 0; i < 4; ++i) {
            int const gene = 4 * four + i;
            genome[gene] = fmaf(sigma * width[gene] * sqrtf(variance[gene]), noise[i], mean[gene]);
          }
        }
      });
}

// Finds the weighted means of the better half's noise and of its square. The noise is regenerated,
// because recovering it from the genomes would lose it to rounding once the steps are small.
void recombine(Exec const& exec, DeviceVector<int const> const& order,
               DeviceVector<float const> const& weights, DeviceMatrix<float> const& moments,
               std::uint64_t seed, int generation) {
  for_tiles(
      "yoke::search::recombine", exec, 1, moments.extent_int(1) / 4,
      KOKKOS_LAMBDA(int /*row*/, int first, int end) {
        float* const mean = &moments(0, 0);
        float* const square = &moments(1, 0);
        for (int gene = 4 * first; gene < 4 * end; ++gene) mean[gene] = square[gene] = 0;
        for (int place = 0; place < weights.extent_int(0); ++place) {
          RandomId const id = identity(seed, Purpose::perturbation, generation, order(place));
          float const weight = weights(place);
          YOKE_INDEPENDENT
          for (int four = first; four < end; ++four) {
            auto const noise = normals(id, four);
            for (int i = 0; i < 4; ++i) {
              mean[4 * four + i] = fmaf(weight, noise[i], mean[4 * four + i]);
              square[4 * four + i] = fmaf(weight * noise[i], noise[i], square[4 * four + i]);
            }
          }
        }
      });
}

// Cumulative step-size adaptation. Genes whose spread is 0 take no part.
void adapt_step(Exec const& exec, Distribution const& of, DeviceMatrix<float const> const& moments,
                DeviceVector<double> const& partials, Rates const& rates) {
  Kokkos::parallel_for(
      "yoke::search::extend_step_path", Range(exec, 0, partials.extent_int(0)),
      KOKKOS_LAMBDA(Index chunk) {
        double squares = 0;
        for (Index gene = chunk * sum_chunk; gene < (chunk + 1) * sum_chunk; ++gene) {
          if (gene >= of.spread.extent_int(0) || of.spread(gene) == 0) continue;
          float& path = of.state(step_path_row, gene);
          path =
              static_cast<float>((1 - rates.step_path) * path + rates.step_gain * moments(0, gene));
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

void adapt_shape(Exec const& exec, Distribution const& of, DeviceMatrix<float const> const& moments,
                 Rates const& rates) {
  Kokkos::parallel_for(
      "yoke::search::adapt_shape", Range(exec, 0, of.spread.extent_int(0)),
      KOKKOS_LAMBDA(Index gene) {
        if (of.spread(gene) == 0) return;
        double const variance = of.state(variance_row, gene);
        double const step = sqrt(variance) * moments(0, gene);
        double const open = of.scalars(path_open_at);
        double const path = (1 - rates.shape_path) * of.state(shape_path_row, gene) +
                            open * rates.shape_gain * step;
        double const withheld = (1 - open) * rates.shape_path * (2 - rates.shape_path) * variance;
        double const updated = (1 - rates.rank_one - rates.rank_many) * variance +
                               rates.rank_one * (path * path + withheld) +
                               rates.rank_many * variance * moments(1, gene);
        of.state(mean_row, gene) +=
            static_cast<float>(of.scalars(last_sigma_at) * of.spread(gene) * step);
        of.state(shape_path_row, gene) = static_cast<float>(path);
        of.state(variance_row, gene) = static_cast<float>(fmin(fmax(updated, 1e-20), 1e12));
      });
}

class SeparableCma final : public Search {
 public:
  SeparableCma(Exec const& exec, Problem const& problem, CmaSettings const& settings)
      : exec_(exec),
        seed_(problem.seed),
        rates_(static_cast<double>(std::count_if(problem.step_spread.begin(),
                                                 problem.step_spread.end(),
                                                 [](float spread) { return spread != 0; })),
               recombination_weights(problem.population)),
        weights_(copied(exec, "yoke::search::weights", recombination_weights(problem.population))),
        order_(labelled(exec, "yoke::search::order"), problem.population) {
    distribution_.spread = padded(exec, "yoke::search::step_spread", problem.step_spread);
    int const genes = distribution_.spread.extent_int(0);
    distribution_.state =
        DeviceMatrix<float>(labelled(exec, "yoke::search::distribution"), state_rows, genes);
    std::vector<double> scalars(scalar_count, 1);
    scalars[sigma_at] = settings.sigma;
    distribution_.scalars = copied(exec, "yoke::search::scalars", scalars);
    genomes_ =
        DeviceMatrix<float>(labelled(exec, "yoke::search::genomes"), problem.population + 1, genes);
    moments_ = DeviceMatrix<float>(labelled(exec, "yoke::search::moments"), 2, genes);
    partials_ = DeviceVector<double>(labelled(exec, "yoke::search::partials"),
                                     math::divide_up(genes, sum_chunk));
    fill_with_ancestor(exec, Kokkos::subview(distribution_.state, std::pair(0, 1), Kokkos::ALL),
                       problem);
    Kokkos::deep_copy(exec, row(distribution_.state, variance_row), 1.0F);
    sample(0);
  }

  [[nodiscard]] DeviceMatrix<float const> ask() const override { return genomes_; }
  [[nodiscard]] int candidate() const override { return order_.extent_int(0); }
  [[nodiscard]] int group(int /*individual*/) const override { return 0; }

  void update(DeviceVector<double const> const& fitness, int generation) override {
    rank(exec_, fitness, order_);
    recombine(exec_, order_, weights_, moments_, seed_, generation - 1);
    adapt_step(exec_, distribution_, moments_, partials_, rates_);
    adapt_shape(exec_, distribution_, moments_, rates_);
    sample(generation);
  }

  [[nodiscard]] DeviceMatrix<float> state() const override { return distribution_.state; }
  [[nodiscard]] DeviceVector<double> scalars() const override { return distribution_.scalars; }
  void sample(int generation) override {
    draw_genomes(exec_, distribution_, genomes_, seed_, generation);
  }

 private:
  Exec exec_;
  std::uint64_t seed_;
  Rates rates_;
  DeviceVector<float> weights_;
  DeviceVector<int> order_;
  Distribution distribution_;
  DeviceMatrix<float> genomes_;
  DeviceMatrix<float> moments_;
  DeviceVector<double> partials_;
};

}  // namespace

std::unique_ptr<Search> make_cma(Exec const& exec, Problem const& problem,
                                 CmaSettings const& settings) {
  if (problem.population < 2 || !(settings.sigma > 0))
    throw std::invalid_argument("CMA-ES needs two individuals and a sigma over 0");
  return std::make_unique<SeparableCma>(exec, problem, settings);
}

}  // namespace yoke::search
