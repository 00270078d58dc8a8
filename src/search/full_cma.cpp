// CMA-ES with a full covariance and negative weights. It samples through the covariance's Cholesky
// factor (Krause, Arbones and Igel, 2016), which needs no iteration and so has the same bits
// anywhere.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "cma.hpp"

namespace yoke::search {
namespace {

using namespace cma;

using Doubles = DeviceMatrix<double>;

// Every `stride`th index of [first, end).
struct Indices {
  int first, end, stride = 1;
};

// Adds factor(k) times row k to `sum`, for each k below `count` in turn.
template <class Factor>
KOKKOS_INLINE_FUNCTION void add_rows(double* sum, Indices indices, Doubles const& rows, int count,
                                     Factor const& factor) {
  constexpr int group = 8;  // Rows for each pass over the sums.
  Index const pitch = rows.extent_int(1);
  int k = 0;
  for (; k + group <= count; k += group) {
    double factors[group];
    for (int j = 0; j < group; ++j) factors[j] = factor(k + j);
    double const* const values = &rows(k, 0);
    YOKE_INDEPENDENT
    for (int i = indices.first; i < indices.end; i += indices.stride) {
      double total = sum[i];
      YOKE_EACH_WORD
      for (int j = 0; j < group; ++j) total = fma(factors[j], values[j * pitch + i], total);
      sum[i] = total;
    }
  }
  for (; k < count; ++k) {
    double const one = factor(k);
    for (int i = indices.first; i < indices.end; i += indices.stride)
      sum[i] = fma(one, rows(k, i), sum[i]);
  }
}

// Finds the upper triangle U whose product U'U is the covariance. Both are read above the diagonal.
void factorise(Exec const& exec, Doubles const& covariance, Doubles const& factor) {
  constexpr int rows_of_launch = 64;
  int const n = factor.extent_int(0);
  for (int first = 0; first < n; first += rows_of_launch) {
    Kokkos::parallel_for(
        "yoke::search::factorise", Teams(exec, 1, team_threads(256)),
        KOKKOS_LAMBDA(Team const& team) {
          int const threads = team_threads(256);
          for (int j = first; j < first + rows_of_launch && j < n; ++j) {
            Indices const mine = {j + team.team_rank(), n, threads};
            for (int i = mine.first; i < n; i += threads) factor(j, i) = covariance(j, i);
            add_rows(&factor(j, 0), mine, factor, j, [&](int k) { return -factor(k, j); });
            team.team_barrier();
            // Noise can make a covariance singular. Such a direction is then almost left out.
            double const least = 1e-13 * fabs(covariance(j, j)) + 1e-100;
            bool const is_sound = factor(j, j) > least;
            double const pivot = sqrt(is_sound ? factor(j, j) : least);
            team.team_barrier();
            for (int i = mine.first; i < n; i += threads)
              factor(j, i) = i == j ? pivot : is_sound ? factor(j, i) / pivot : 0;
            team.team_barrier();
          }
        });
  }
}

// One generation's standard normals, and the steps that the factor makes of them: (individual,
// gene).
struct Samples {
  Doubles noise, steps;
};

// The last row of the genomes gets the mean itself.
void draw_genomes(Exec const& exec, Distribution const& from, Doubles const& factor,
                  Samples const& samples, DeviceMatrix<float> const& genomes, std::uint64_t seed,
                  int generation) {
  int const population = samples.noise.extent_int(0);
  int const n = factor.extent_int(0);
  for_tiles(
      "yoke::search::draw_noise", exec, population, math::divide_up(n, 4),
      KOKKOS_LAMBDA(int individual, int first, int end) {
        for (int four = first; four < end; ++four) {
          auto const noise =
              normals(identity(seed, Purpose::perturbation, generation, individual), four);
          for (int i = 0, gene = 4 * four; i < 4 && gene < n; ++i, ++gene)
            samples.noise(individual, gene) = from.spread(gene) == 0 ? 0 : noise[i];
        }
      });
  for_tiles(
      "yoke::search::correlate", exec, population, n,
      KOKKOS_LAMBDA(int individual, int first, int end) {
        double* const step = &samples.steps(individual, 0);
        for (int gene = first; gene < end; ++gene) step[gene] = 0;
        add_rows(step, {first, end}, factor, end,
                 [&](int k) { return samples.noise(individual, k); });
        for (int gene = first; gene < end; ++gene) {
          float const mean = from.state(mean_row, gene);
          genomes(individual, gene) =
              static_cast<float>(mean + from.scalars(sigma_at) * from.spread(gene) * step[gene]);
          if (individual == 0) genomes(population, gene) = mean;
        }
      });
}

// Returns a weight for each rank. Those of the worse half are negative, and so small that the
// covariance neither shrinks on the whole nor loses its definiteness.
std::vector<float> active_weights(int population, Rates const& rates) {
  std::vector<float> weights = recombination_weights(population);
  std::size_t const better = weights.size();
  double sum = 0;
  double squares = 0;
  for (int place = static_cast<int>(better); place < population; ++place) {
    double const weight = weights.emplace_back(
        math::log((static_cast<float>(better) + 0.5F) / static_cast<float>(place + 1)));
    sum -= weight;
    squares += weight * weight;
  }
  double const total = std::min(
      {1 + rates.rank_one / rates.rank_many, 1 + 2 * sum * sum / squares / (rates.mass + 2),
       (1 - rates.rank_one - rates.rank_many) / (rates.genes * rates.rank_many)});
  for (std::size_t i = better; i < weights.size(); ++i)
    weights[i] = rates.rank_many > 0 ? static_cast<float>(weights[i] * total / sum) : 0;
  return weights;
}

// Gives each individual the weight of its rank. A bad step counts as if it were of the usual
// length.
void weigh(Exec const& exec, DeviceVector<int const> const& order,
           DeviceVector<float const> const& by_rank, Doubles const& noise, double genes,
           DeviceVector<double> const& weights) {
  Kokkos::parallel_for(
      "yoke::search::weigh_steps", Range(exec, 0, order.extent_int(0)), KOKKOS_LAMBDA(Index place) {
        int const individual = order(place);
        double squares = 1e-100;
        for (int gene = 0; gene < noise.extent_int(1); ++gene)
          squares += noise(individual, gene) * noise(individual, gene);
        weights(individual) =
            by_rank(place) < 0 ? by_rank(place) * genes / squares : by_rank(place);
      });
}

// Finds the weighted means of the better half's noise and of its steps.
void recombine(Exec const& exec, DeviceVector<double const> const& weights, Samples const& samples,
               DeviceMatrix<float> const& means) {
  Kokkos::parallel_for(
      "yoke::search::recombine_steps", Range(exec, 0, samples.noise.extent_int(1)),
      KOKKOS_LAMBDA(Index gene) {
        double noise = 0;
        double step = 0;
        for (int i = 0; i < weights.extent_int(0); ++i) {
          noise += fmax(weights(i), 0.0) * samples.noise(i, gene);
          step += fmax(weights(i), 0.0) * samples.steps(i, gene);
        }
        means(0, gene) = static_cast<float>(noise);
        means(1, gene) = static_cast<float>(step);
      });
}

void move_mean(Exec const& exec, Distribution const& of, DeviceVector<float const> const& step,
               Rates const& rates) {
  Kokkos::parallel_for(
      "yoke::search::move_full_mean", Range(exec, 0, step.extent_int(0)),
      KOKKOS_LAMBDA(Index gene) {
        float& path = of.state(shape_path_row, gene);
        path = static_cast<float>((1 - rates.shape_path) * path +
                                  of.scalars(path_open_at) * rates.shape_gain * step(gene));
        of.state(mean_row, gene) +=
            static_cast<float>(of.scalars(last_sigma_at) * of.spread(gene) * step(gene));
      });
}

void adapt_covariance(Exec const& exec, Distribution const& of, Doubles const& steps,
                      DeviceVector<double const> const& weights, Rates const& rates,
                      double weight_sum, Doubles const& covariance) {
  int const n = covariance.extent_int(0);
  for_tiles(
      "yoke::search::adapt_covariance", exec, n, n, KOKKOS_LAMBDA(int j, int first, int end) {
        if (end <= j || of.spread(j) == 0) return;
        double const withheld =
            (1 - of.scalars(path_open_at)) * rates.shape_path * (2 - rates.shape_path);
        double const kept = 1 - rates.rank_one * (1 - withheld) - rates.rank_many * weight_sum;
        float const* const path = &of.state(shape_path_row, 0);
        Indices const upper = {first > j ? first : j, end};
        for (int i = upper.first; i < end; ++i)
          covariance(j, i) = kept * covariance(j, i) + rates.rank_one * path[j] * path[i];
        add_rows(&covariance(j, 0), upper, steps, weights.extent_int(0),
                 [&](int k) { return rates.rank_many * weights(k) * steps(k, j); });
      });
}

class FullCma final : public Search {
 public:
  FullCma(Exec const& exec, Problem const& problem, CmaSettings const& settings)
      : exec_(exec),
        seed_(problem.seed),
        rates_(std::max(free_genes(problem), 1), recombination_weights(problem.population), 1),
        order_(labelled(exec, "yoke::search::order"), problem.population),
        weights_(labelled(exec, "yoke::search::weights"), problem.population) {
    std::size_t const n = problem.step_spread.size();
    auto const by_rank = active_weights(problem.population, rates_);
    weight_sum_ = std::accumulate(by_rank.begin(), by_rank.end(), 0.0);
    by_rank_ = copied(exec, "yoke::search::weights_by_rank", by_rank);
    // The covariance follows the scalars, so that it is saved with them.
    std::vector<double> scalars(scalar_count + n * n);
    for (std::size_t gene = 0; gene < n; ++gene) scalars[scalar_count + gene * (n + 1)] = 1;
    auto const spread = padded(exec, "yoke::search::step_spread", problem.step_spread);
    distribution_ = {DeviceMatrix<float>(labelled(exec, "yoke::search::distribution"), state_rows,
                                         spread.size()),
                     copied(exec, "yoke::search::covariance", scalars), spread};
    covariance_ = Doubles(distribution_.scalars.data() + scalar_count, n, n);
    factor_ = Doubles(labelled(exec, "yoke::search::factor"), n, n);
    samples_ = {Doubles(labelled(exec, "yoke::search::noise"), problem.population, n),
                Doubles(labelled(exec, "yoke::search::steps"), problem.population, n)};
    genomes_ = DeviceMatrix<float>(labelled(exec, "yoke::search::genomes"), problem.population + 1,
                                   spread.size());
    means_ = DeviceMatrix<float>(labelled(exec, "yoke::search::means"), 2, spread.size());
    partials_ = partials_for(exec, distribution_);
    fill_with_ancestor(exec, rows_of(distribution_.state, mean_row, 1), problem);
    start(exec, distribution_, settings.sigma);
    sample(0);
  }

  [[nodiscard]] DeviceMatrix<float const> ask() const override { return genomes_; }
  [[nodiscard]] int candidate() const override { return order_.extent_int(0); }
  [[nodiscard]] int group(int /*individual*/) const override { return 0; }
  [[nodiscard]] DeviceMatrix<float> state() const override { return distribution_.state; }
  [[nodiscard]] DeviceVector<double> scalars() const override { return distribution_.scalars; }

  void update(DeviceVector<double const> const& fitness, int generation) override {
    rank(exec_, fitness, order_);
    weigh(exec_, order_, by_rank_, samples_.noise, rates_.genes, weights_);
    recombine(exec_, weights_, samples_, means_);
    adapt_step(exec_, distribution_, row(means_, 0), partials_, rates_);
    move_mean(exec_, distribution_, row(means_, 1), rates_);
    adapt_covariance(exec_, distribution_, samples_.steps, weights_, rates_, weight_sum_,
                     covariance_);
    sample(generation);
  }

  void sample(int generation) override {
    factorise(exec_, covariance_, factor_);
    draw_genomes(exec_, distribution_, factor_, samples_, genomes_, seed_, generation);
  }

 private:
  Exec exec_;
  std::uint64_t seed_;
  Rates rates_;
  DeviceVector<int> order_;
  DeviceVector<double> weights_;
  DeviceVector<float> by_rank_;
  double weight_sum_;
  Distribution distribution_;
  Doubles covariance_, factor_;
  Samples samples_;
  DeviceMatrix<float> genomes_, means_;
  DeviceVector<double> partials_;
};

}  // namespace

std::unique_ptr<Search> make_full_cma(Exec const& exec, Problem const& problem,
                                      CmaSettings const& settings) {
  if (problem.population < 2 || !(settings.sigma > 0) ||
      problem.step_spread.size() > most_full_cma_genes)
    throw std::invalid_argument(
        "full CMA-ES needs two individuals, a sigma over 0, and at most 4,096 genes");
  return std::make_unique<FullCma>(exec, problem, settings);
}

}  // namespace yoke::search
