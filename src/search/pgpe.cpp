// Policy gradients with parameter-based exploration (Sehnke and others, 2010), with centred ranks
// (Salimans and others, 2017), and Adam (Kingma and Ba, 2015) or ClipUp (Toklu and others, 2020).
#include "centred_ranks.hpp"
#include "genes.hpp"
#include "yoke/core/detail/packed.hpp"

namespace yoke::search {
namespace {

enum Row { mean_row, sigma_row, velocity_row, square_row, state_rows };

using Quad = Packed<float, 4>;

constexpr float square_decay = 0.999F;  // Adam's second beta.

// The gradients are sums of integers, and so the same in any order and on any number of shards.
// Noise is rounded to this unit for them.
constexpr float noise_unit = 0x1p-12F;
constexpr int most_population = 1 << 21;  // No sum can overflow.

// The pairs that one shard makes.
struct Pairs {
  [[nodiscard]] KOKKOS_INLINE_FUNCTION RandomId id(int pair) const {
    return identity(seed, Purpose::perturbation, generation, first + pair);
  }

  std::uint64_t seed;
  int generation, first, count;
};

// Rows 2p and 2p + 1 become mean + noise and mean - noise, and the last row becomes the mean.
void perturb(Exec const& exec, DeviceMatrix<float const> const& state,
             DeviceVector<float const> const& spread, Pairs pairs,
             DeviceMatrix<float> const& genomes) {
  constexpr int bunch = 4;  // Pairs that share a thread's loads.
  for_tiles(
      "yoke::search::perturb_pairs", exec, pairs.count / bunch + 1, genomes.extent_int(1) / 4,
      KOKKOS_LAMBDA(int row, int first, int end) {
        for (int four = first; four < end; ++four) {
          Quad const mean = *Quad::at(&state(mean_row, 4 * four));
          Quad const sigma = *Quad::at(&state(sigma_row, 4 * four));
          Quad const width = *Quad::at(&spread(4 * four));
          if (row == 0) *Quad::at(&genomes(2 * pairs.count, 4 * four)) = mean;
          for (int pair = row * bunch; pair < (row + 1) * bunch && pair < pairs.count; ++pair) {
            auto const noise = normals(pairs.id(pair), four);
            Quad plus;
            Quad minus;
            for (int i = 0; i < 4; ++i) {
              plus.value[i] = fmaf(sigma[i] * width[i], noise[i], mean[i]);
              minus.value[i] = fmaf(sigma[i] * width[i], -noise[i], mean[i]);
            }
            *Quad::at(&genomes(2 * pair, 4 * four)) = plus;
            *Quad::at(&genomes(2 * pair + 1, 4 * four)) = minus;
          }
        }
      });
}

// Returns x / noise_unit, rounded, for |x| under 1,000. A sum of that size has no fraction left.
KOKKOS_INLINE_FUNCTION int in_noise_units(float x) {
  constexpr float rounder = 12582912.0F;
  return math::bit_cast<int>(fmaf(x, 1 / noise_unit, rounder)) - math::bit_cast<int>(rounder);
}

// The sums for the means and for the sigmas. Neighbouring threads add to neighbouring words.
struct Gradients {
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::int64_t& of_mean(int gene) const {
    return sums(gene % 4, gene / 4);
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::int64_t& of_sigma(int gene) const {
    return sums(4 + gene % 4, gene / 4);
  }

  DeviceMatrix<std::int64_t> sums;
  double unit;  // It makes a sum the mean over the population, for ranks from -1/2 to 1/2.
};

// Makes each pair's noise again from its address.
void add_gradients(Exec const& exec, DeviceVector<int const> const& leads, Pairs pairs,
                   Gradients const& gradients) {
  constexpr int bunch = 32;  // Pairs that share a thread's atomic additions.
  for_tiles(
      "yoke::search::add_gradients", exec, math::divide_up(pairs.count, bunch),
      gradients.sums.extent_int(1), KOKKOS_LAMBDA(int row, int first, int end) {
        for (int four = first; four < end; ++four) {
          std::int64_t mean[4] = {};
          std::int64_t sigma[4] = {};
          for (int pair = row * bunch; pair < (row + 1) * bunch && pair < pairs.count; ++pair) {
            auto const noise = normals(pairs.id(pair), four);
            int const apart = leads(2 * pair) - leads(2 * pair + 1);
            int const together = leads(2 * pair) + leads(2 * pair + 1);
            for (int i = 0; i < 4; ++i) {
              mean[i] += std::int64_t{apart} * in_noise_units(noise[i]);
              sigma[i] += std::int64_t{together} * in_noise_units(fmaf(noise[i], noise[i], -1));
            }
          }
          for (int i = 0; i < 4; ++i) {
            Kokkos::atomic_add(&gradients.of_mean(4 * four + i), mean[i]);
            Kokkos::atomic_add(&gradients.of_sigma(4 * four + i), sigma[i]);
          }
        }
      });
}

struct Distribution {
  DeviceMatrix<float> state;
  DeviceVector<float> spread;
  PgpeSettings settings;
};

// Moves the velocity by half of its limit along the gradient, and clips it. The limit is a root
// mean square of 1. The norms are sums over fixed slices, so any team gives the same bits.
void clip_up(Exec const& exec, Distribution const& of, Gradients const& gradients, double limit,
             DeviceVector<double> const& slices) {
  Kokkos::parallel_for(
      "yoke::search::clip_up", Teams(exec, 1, team_threads(256)), KOKKOS_LAMBDA(Team const& team) {
        int const count = slices.extent_int(0);
        auto const norm_of = [&](auto const& value) {
          for (int slice = team.team_rank(); slice < count; slice += team.team_size()) {
            double squares = 0;
            for (int gene = slice; gene < of.spread.extent_int(0); gene += count) {
              double const one = of.spread(gene) == 0 ? 0 : value(gene);
              squares += one * one;
            }
            slices(slice) = squares;
          }
          team.team_barrier();
          double squares = 0;
          for (int slice = 0; slice < count; ++slice) squares += slices(slice);
          team.team_barrier();
          return sqrt(squares);
        };
        auto const gradient = [&](int gene) {
          return static_cast<double>(gradients.of_mean(gene));
        };
        double const gain = limit / 2 / fmax(norm_of(gradient), 1.0);
        auto const velocity = [&](int gene) {
          return of.settings.momentum * of.state(velocity_row, gene) + gain * gradient(gene);
        };
        double const clipped = limit / fmax(norm_of(velocity), limit);
        for (int gene = team.team_rank(); gene < of.spread.extent_int(0);
             gene += team.team_size()) {
          if (of.spread(gene) != 0)
            of.state(velocity_row, gene) = static_cast<float>(clipped * velocity(gene));
        }
      });
}

// By squaring, since std::pow differs between hosts.
double power(double base, int exponent) {
  double product = 1;
  for (; exponent > 0; exponent /= 2, base *= base) product *= exponent % 2 == 1 ? base : 1;
  return product;
}

// Moves each mean and sigma, and clears the gradients.
void ascend(Exec const& exec, Distribution const& of, Gradients const& gradients, int generation) {
  constexpr float fastest_change = 0.2F;  // Of a sigma's logarithm.
  constexpr float most_sigma = 1e6;
  PgpeSettings const settings = of.settings;
  auto const velocity_share = static_cast<float>(1 - power(settings.momentum, generation));
  auto const square_share = static_cast<float>(1 - power(square_decay, generation));
  double const annealed = settings.half_life == 0 ? 1 : 1 - 1 / (settings.half_life + generation);
  float const least_sigma = std::min(settings.min_sigma, settings.sigma);
  Kokkos::parallel_for(
      "yoke::search::ascend", Range(exec, 0, of.spread.extent_int(0)), KOKKOS_LAMBDA(int gene) {
        auto const gradient =
            static_cast<float>(gradients.unit * static_cast<double>(gradients.of_mean(gene)));
        auto const widening =
            static_cast<float>(gradients.unit * static_cast<double>(gradients.of_sigma(gene)));
        gradients.of_mean(gene) = gradients.of_sigma(gene) = 0;
        if (of.spread(gene) == 0) return;
        float& mean = of.state(mean_row, gene);
        float& sigma = of.state(sigma_row, gene);
        float& velocity = of.state(velocity_row, gene);
        float move = velocity;
        if (settings.optimizer == Optimizer::adam) {
          float& square = of.state(square_row, gene);
          velocity += (1 - settings.momentum) * (gradient - velocity);
          square += (1 - square_decay) * (gradient * gradient - square);
          move = velocity / velocity_share / (sqrtf(square / square_share) + 1e-12F);
        }
        float const step = settings.step * sigma / settings.sigma;
        mean += step * of.spread(gene) * move - fminf(step * settings.weight_decay, 1) * mean;
        float const change =
            math::clamp(settings.sigma_step * widening, -fastest_change, fastest_change);
        sigma = math::clamp(static_cast<float>(sigma * annealed * growth(change)), least_sigma,
                            most_sigma);
      });
}

class Pgpe final : public Search {
 public:
  Pgpe(Exec const& exec, Problem const& problem, PgpeSettings const& settings, Shards shards)
      : exec_(exec),
        shards_(std::move(shards)),
        pairs_(own_pairs(problem, shards_)),
        speed_limit_(std::sqrt(std::max(free_genes(problem), 1))),
        ranks_(exec, problem.population, 2 * pairs_.first, 2 * pairs_.count),
        slices_(labelled(exec, "yoke::search::slices"), 256) {
    auto const spread = padded(exec, "yoke::search::step_spread", problem.step_spread);
    distribution_ = {DeviceMatrix<float>(labelled(exec, "yoke::search::distribution"), state_rows,
                                         spread.size()),
                     spread, settings};
    gradients_ = {
        DeviceMatrix<std::int64_t>(labelled(exec, "yoke::search::gradients"), 8, spread.size() / 4),
        noise_unit / (2.0 * problem.population * (problem.population - 1))};
    genomes_ = DeviceMatrix<float>(labelled(exec, "yoke::search::genomes"), 2 * pairs_.count + 1,
                                   spread.size());
    fill_with_ancestor(exec, rows_of(distribution_.state, mean_row, 1), problem);
    Kokkos::deep_copy(exec, row(distribution_.state, sigma_row), settings.sigma);
    sample(0);
  }

  [[nodiscard]] DeviceMatrix<float const> ask() const override { return genomes_; }
  [[nodiscard]] int candidate() const override { return 2 * pairs_.count; }
  [[nodiscard]] int group(int individual) const override { return individual / 2; }
  [[nodiscard]] DeviceMatrix<float> state() const override { return distribution_.state; }

  void update(DeviceVector<double const> const& fitness, int generation) override {
    add_gradients(exec_, ranks_.of(fitness), pairs_, gradients_);
    if (shards_.size > 1)
      to_device(exec_, gradients_.sums, shards_.allreduce_sum(to_host(exec_, gradients_.sums)));
    if (distribution_.settings.optimizer == Optimizer::clipup)
      clip_up(exec_, distribution_, gradients_, speed_limit_, slices_);
    ascend(exec_, distribution_, gradients_, generation);
    sample(generation);
  }

  void sample(int generation) override {
    pairs_.generation = generation;
    perturb(exec_, distribution_.state, distribution_.spread, pairs_, genomes_);
  }

 private:
  static Pairs own_pairs(Problem const& problem, Shards const& shards) {
    auto const [first, end] = shards.share(problem.population / 2);
    return {problem.seed, 0, first, end - first};
  }

  Exec exec_;
  Shards shards_;
  Pairs pairs_;
  double speed_limit_;
  CentredRanks ranks_;
  DeviceVector<double> slices_;
  Distribution distribution_;
  Gradients gradients_;
  DeviceMatrix<float> genomes_;
};

}  // namespace

std::unique_ptr<Search> make_pgpe(Exec const& exec, Problem const& problem,
                                  PgpeSettings const& settings, Shards const& shards) {
  if (problem.population < 2 || problem.population % 2 != 0 ||
      problem.population > most_population || !(settings.sigma > 0))
    throw std::invalid_argument(
        "PGPE needs an even population of up to 2 million, and a sigma over 0");
  return std::make_unique<Pgpe>(exec, problem, settings, shards);
}

}  // namespace yoke::search
