// Separable CMA-ES (Ros and Hansen, 2008).
#include "cma.hpp"

namespace yoke::search {
namespace {

using namespace cma;

void draw_genomes(Exec const& exec, Distribution const& from, DeviceMatrix<float> const& genomes,
                  int population, std::uint64_t seed, int generation) {
  for_tiles(
      "yoke::search::sample", exec, genomes.extent_int(0), genomes.extent_int(1) / 4,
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
      : spread_(padded(exec, "yoke::search::step_spread", problem.step_spread)),
        state_(labelled(exec, "yoke::search::distribution"), state_rows, spread_.size()),
        scalars_(labelled(exec, "yoke::search::scalars"), scalar_count),
        genomes_(labelled(exec, "yoke::search::genomes"), problem.population + 1, spread_.size()),
        strategy_(exec, problem.seed, problem.population, free_genes(problem),
                  {state_, scalars_, spread_}) {
    fill_with_ancestor(exec, rows_of(state_, mean_row, 1), problem);
    start(exec, {state_, scalars_, spread_}, settings.sigma);
    sample(0);
  }

  [[nodiscard]] DeviceMatrix<float const> ask() const override { return genomes_; }
  [[nodiscard]] int candidate() const override { return genomes_.extent_int(0) - 1; }
  [[nodiscard]] int group(int /*individual*/) const override { return 0; }
  [[nodiscard]] DeviceMatrix<float> state() const override { return state_; }
  [[nodiscard]] DeviceVector<double> scalars() const override { return scalars_; }

  void update(DeviceVector<double const> const& fitness, int generation) override {
    strategy_.update(fitness, generation - 1);
    sample(generation);
  }

  void sample(int generation) override { strategy_.sample(genomes_, generation); }

 private:
  DeviceVector<float> spread_;
  DeviceMatrix<float> state_;
  DeviceVector<double> scalars_;
  DeviceMatrix<float> genomes_;
  Diagonal strategy_;
};

}  // namespace

// A diagonal covariance learns (n + 2) / 3 times as fast as a full one.
Diagonal::Diagonal(Exec const& exec, std::uint64_t seed, int population, int free_genes,
                   Distribution distribution)
    : exec_(exec),
      seed_(seed),
      rates_(free_genes, recombination_weights(population), (free_genes + 2.0) / 3),
      weights_(copied(exec, "yoke::search::weights", recombination_weights(population))),
      order_(labelled(exec, "yoke::search::order"), population),
      distribution_(std::move(distribution)),
      moments_(labelled(exec, "yoke::search::moments"), 2, distribution_.spread.size()),
      partials_(partials_for(exec, distribution_)) {}

void Diagonal::sample(DeviceMatrix<float> const& genomes, int generation) const {
  draw_genomes(exec_, distribution_, genomes, order_.extent_int(0), seed_, generation);
}

void Diagonal::update(DeviceVector<double const> const& fitness, int generation) const {
  rank(exec_, fitness, order_);
  recombine(exec_, order_, weights_, moments_, seed_, generation);
  adapt_step(exec_, distribution_, row(moments_, 0), partials_, rates_);
  adapt_shape(exec_, distribution_, moments_, rates_);
}

std::unique_ptr<Search> make_cma(Exec const& exec, Problem const& problem,
                                 CmaSettings const& settings) {
  if (problem.population < 2 || !(settings.sigma > 0))
    throw std::invalid_argument("CMA-ES needs two individuals and a sigma over 0");
  return std::make_unique<SeparableCma>(exec, problem, settings);
}

}  // namespace yoke::search
