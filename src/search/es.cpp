// Augmented Random Search, variant V2-t (Mania, Guy and Recht, 2018).
#include "genes.hpp"

namespace yoke::search {
namespace {

// Rows 2p and 2p + 1 become mean + noise and mean - noise. The mean is the last row.
void perturb(Exec const& exec, DeviceMatrix<float> const& genomes,
             DeviceVector<float const> const& spread, float sigma, std::uint64_t seed,
             int generation) {
  int const population = genomes.extent_int(0) - 1;
  for_tiles(
      "yoke::search::perturb", exec, population / 2, genomes.extent_int(1) / 4,
      KOKKOS_LAMBDA(int pair, int first, int end) {
        RandomId const id = identity(seed, Purpose::perturbation, generation, pair);
        float const* const mean = &genomes(population, 0);
        float const* const width = spread.data();
        float* const plus = &genomes(2 * pair, 0);
        float* const minus = &genomes(2 * pair + 1, 0);
        YOKE_INDEPENDENT
        for (int four = first; four < end; ++four) {
          auto const noise = normals(id, four);
          for (int i = 0; i < 4; ++i) {
            int const gene = 4 * four + i;
            float const offset = sigma * width[gene] * noise[i];
            plus[gene] = mean[gene] + offset;
            minus[gene] = mean[gene] - offset;
          }
        }
      });
}

void score_pairs(Exec const& exec, DeviceVector<double const> const& fitness,
                 DeviceVector<double> const& score) {
  Kokkos::parallel_for(
      "yoke::search::score_pairs", Range(exec, 0, score.extent_int(0)),
      KOKKOS_LAMBDA(Index pair) { score(pair) = fmax(fitness(2 * pair), fitness(2 * pair + 1)); });
}

// Returns the highest finite fitness for plus infinity, and else the lowest.
KOKKOS_INLINE_FUNCTION double nearest_finite(DeviceVector<double const> const& fitness,
                                             double value) {
  double nearest = NAN;
  for (int i = 0; i < fitness.extent_int(0); ++i) {
    if (std::isfinite(fitness(i)))
      nearest = value > 0 ? fmax(nearest, fitness(i)) : fmin(nearest, fitness(i));
  }
  return nearest;
}

// Weighs the genome difference of each of the best pairs, whose fitnesses it gathers in `best`.
void weigh_pairs(Exec const& exec, DeviceVector<double const> const& fitness,
                 DeviceVector<int const> const& order, DeviceVector<double> const& best,
                 DeviceVector<float> const& weight, double gain) {
  int const used = weight.extent_int(0);
  Kokkos::parallel_for(
      "yoke::search::weigh_pairs", Teams(exec, 1, team_threads(256)),
      KOKKOS_LAMBDA(Team const& team) {
        for (int i = team.team_rank(); i < 2 * used; i += team.team_size()) {
          double const value = fitness(2 * order(i / 2) + i % 2);
          best(i) = std::isfinite(value) ? value : nearest_finite(fitness, value);
        }
        team.team_barrier();
        // Every thread makes the whole sums, which keeps their order fixed.
        double sum = 0;
        for (int i = 0; i < 2 * used; ++i) sum += best(i);
        double const mean = sum / (2 * used);
        double squares = 0;
        for (int i = 0; i < 2 * used; ++i) squares += (best(i) - mean) * (best(i) - mean);
        double const spread = sqrt(squares / (2 * used));
        for (int i = team.team_rank(); i < used; i += team.team_size()) {
          double const lead = best(2 * i) - best(2 * i + 1);
          weight(i) = spread > 0 ? static_cast<float>(gain * lead / (used * spread)) : 0.0F;
        }
      });
}

void move_mean(Exec const& exec, DeviceMatrix<float> const& genomes,
               DeviceVector<int const> const& order, DeviceVector<float const> const& weight) {
  int const population = genomes.extent_int(0) - 1;
  int const used = weight.extent_int(0);
  for_tiles(
      "yoke::search::move_mean", exec, 1, genomes.extent_int(1),
      KOKKOS_LAMBDA(int /*row*/, int first, int end) {
        float* const mean = &genomes(population, 0);
        int i = 0;
        // A GPU thread has one gene. It loads a group of pairs at once, and adds them in order.
        constexpr int group = 16;
        for (; end - first == 1 && i + group <= used; i += group) {
          float apart[group];
          for (int k = 0; k < group; ++k)
            apart[k] = genomes(2 * order(i + k), first) - genomes(2 * order(i + k) + 1, first);
          float sum = mean[first];
          for (int k = 0; k < group; ++k) sum = fmaf(weight(i + k), apart[k], sum);
          mean[first] = sum;
        }
        for (; i < used; ++i) {
          float const* const plus = &genomes(2 * order(i), 0);
          float const* const minus = &genomes(2 * order(i) + 1, 0);
          float const factor = weight(i);
          for (int gene = first; gene < end; ++gene) {
            mean[gene] = fmaf(factor, plus[gene] - minus[gene], mean[gene]);
          }
        }
      });
}

class EvolutionStrategy final : public Search {
 public:
  EvolutionStrategy(Exec const& exec, Problem const& problem, EsSettings const& settings)
      : exec_(exec),
        seed_(problem.seed),
        population_(problem.population),
        settings_(settings),
        spread_(padded(exec, "yoke::search::step_spread", problem.step_spread)),
        genomes_(labelled(exec, "yoke::search::genomes"), population_ + 1, spread_.size()),
        score_(labelled(exec, "yoke::search::score"), population_ / 2),
        order_(labelled(exec, "yoke::search::order"), population_ / 2),
        weight_(labelled(exec, "yoke::search::weight"), share(settings.fraction, population_ / 2)),
        best_(labelled(exec, "yoke::search::best"), 2 * weight_.size()) {
    fill_with_ancestor(exec, state(), problem);
    sample(0);
  }

  [[nodiscard]] DeviceMatrix<float const> ask() const override { return genomes_; }
  [[nodiscard]] int candidate() const override { return population_; }
  [[nodiscard]] int group(int individual) const override { return individual / 2; }

  void update(DeviceVector<double const> const& fitness, int generation) override {
    score_pairs(exec_, fitness, score_);
    rank(exec_, score_, order_);
    // A pair differs by twice its noise. The noise is annealed, which anneals the step too.
    weigh_pairs(exec_, fitness, order_, best_, weight_, settings_.step / (2.0 * settings_.sigma));
    move_mean(exec_, genomes_, order_, weight_);
    sample(generation);
  }

  [[nodiscard]] DeviceMatrix<float> state() const override {
    return Kokkos::subview(genomes_, std::pair(population_, population_ + 1), Kokkos::ALL);
  }

  void sample(int generation) override {
    float const sigma = settings_.sigma * annealing(generation, settings_.half_life);
    perturb(exec_, genomes_, spread_, sigma, seed_, generation);
  }

 private:
  Exec exec_;
  std::uint64_t seed_;
  int population_;
  EsSettings settings_;
  DeviceVector<float> spread_;
  DeviceMatrix<float> genomes_;
  DeviceVector<double> score_;
  DeviceVector<int> order_;
  DeviceVector<float> weight_;
  DeviceVector<double> best_;
};

}  // namespace

std::unique_ptr<Search> make_es(Exec const& exec, Problem const& problem,
                                EsSettings const& settings) {
  if (problem.population < 2 || problem.population % 2 != 0 || !(settings.sigma > 0)) {
    throw std::invalid_argument(
        "an evolution strategy needs an even population and a sigma over 0");
  }
  return std::make_unique<EvolutionStrategy>(exec, problem, settings);
}

}  // namespace yoke::search
