#include <algorithm>
#include <utility>

#include "genes.hpp"

namespace yoke::search {
namespace {

struct Generation {
  std::uint64_t seed;
  int number;
};

// An elite, or a child without crossover, gets the same parent twice.
void choose_parents(Exec const& exec, DeviceVector<int const> const& order,
                    DeviceMatrix<int> const& parents /* (child, 2) */, GaSettings const& settings,
                    Generation generation) {
  int const population = order.extent_int(0);
  bool const tournament = settings.selection == Selection::tournament;
  int const entrants = tournament ? settings.tournament : 1;
  int const eligible = tournament ? population : share(settings.fraction, population);
  Kokkos::parallel_for(
      "yoke::search::choose_parents", Range(exec, 0, population), KOKKOS_LAMBDA(Index child) {
        if (child < settings.elites) {
          parents(child, 0) = parents(child, 1) = order(child);
          return;
        }
        RandomSequence random(identity(generation.seed, Purpose::selection, generation.number,
                                       static_cast<int>(child)));
        for (int parent = 0; parent < 2; ++parent) {
          std::uint32_t best = eligible;
          for (int i = 0; i < entrants; ++i) {
            std::uint32_t const place = random.below(eligible);
            best = place < best ? place : best;
          }
          parents(child, parent) = order(best);
        }
        if (unit_interval(random.word()) >= settings.crossover_rate) {
          parents(child, 1) = parents(child, 0);
        }
      });
}

void cross(Exec const& exec, DeviceMatrix<float const> const& genomes,
           DeviceMatrix<int const> const& parents, DeviceMatrix<float> const& children,
           Crossover crossover, Generation generation) {
  for_tiles(
      "yoke::search::cross", exec, children.extent_int(0), children.extent_int(1) / 4,
      KOKKOS_LAMBDA(int child, int first, int end) {
        float const* const mother = &genomes(parents(child, 0), 0);
        float const* const father = &genomes(parents(child, 1), 0);
        float* const genome = &children(child, 0);
        if (crossover == Crossover::blend) {
          for (int gene = 4 * first; gene < 4 * end; ++gene) {
            genome[gene] = 0.5F * (mother[gene] + father[gene]);
          }
          return;
        }
        RandomId const id = identity(generation.seed, Purpose::crossover, generation.number, child);
        YOKE_INDEPENDENT
        for (int four = first; four < end; ++four) {
          auto const coins = random_words(id, four);
          for (int i = 0; i < 4; ++i) {
            float const hers = mother[4 * four + i];
            float const his = father[4 * four + i];
            genome[4 * four + i] = (coins[i] & 1U) != 0 ? hers : his;
          }
        }
      });
}

// Where the parents' sources differ, a child takes the link whole from one of them. A link that is
// drawn again starts at weight 0, so that it disturbs no more than any other mutation.
void rewire(Exec const& exec, DeviceMatrix<float const> const& genomes,
            DeviceMatrix<int const> const& parents, DeviceMatrix<float> const& children,
            Links const& links, GaSettings const& settings, Generation generation) {
  for_tiles(
      "yoke::search::rewire", exec, children.extent_int(0) - settings.elites, links.count,
      KOKKOS_LAMBDA(int row, int first, int end) {
        int const child = settings.elites + row;
        for (int link = first; link < end; ++link) {
          int const source = links.first_source + link;
          int const weight = links.first_weight + link;
          RandomSequence random = link_stream(generation.seed, generation.number, child, link);
          int const parent = parents(child, random.word() & 1U);
          if (genomes(parents(child, 0), source) != genomes(parents(child, 1), source)) {
            children(child, source) = genomes(parent, source);
            children(child, weight) = genomes(parent, weight);
          }
          if (unit_interval(random.word()) >= settings.rewire_rate) continue;
          bool const pruned = unit_interval(random.word()) < settings.prune_share;
          children(child, source) =
              pruned ? -1.0F : static_cast<float>(random.below(links.choices));
          children(child, weight) = 0;
        }
      });
}

void mutate(Exec const& exec, DeviceMatrix<float> const& genomes,
            DeviceVector<float const> const& spread, GaSettings const& settings,
            Generation generation) {
  int const elites = settings.elites;
  float const rate = settings.mutation_rate;
  float const sigma = settings.sigma * annealing(generation.number, settings.half_life);
  for_tiles(
      "yoke::search::mutate", exec, genomes.extent_int(0) - elites, genomes.extent_int(1) / 4,
      KOKKOS_LAMBDA(int row, int first, int end) {
        int const child = elites + row;
        auto const mask =
            identity(generation.seed, Purpose::mutation_mask, generation.number, child);
        auto const size = identity(generation.seed, Purpose::mutation, generation.number, child);
        float const* const width = spread.data();
        float* const genome = &genomes(child, 0);
        YOKE_INDEPENDENT
        for (int four = first; four < end; ++four) {
          auto const chance = random_words(mask, four);
          auto const noise = normals(size, four);
          for (int i = 0; i < 4; ++i) {
            int const gene = 4 * four + i;
            float const factor = unit_interval(chance[i]) < rate ? sigma : 0.0F;
            genome[gene] = fmaf(factor * width[gene], noise[i], genome[gene]);
          }
        }
      });
}

class GeneticAlgorithm final : public Search {
 public:
  GeneticAlgorithm(Exec const& exec, Problem const& problem, GaSettings const& settings)
      : exec_(exec),
        seed_(problem.seed),
        settings_(settings),
        links_(problem.links),
        spread_(padded(exec, "yoke::search::step_spread", problem.step_spread)),
        genomes_(labelled(exec, "yoke::search::genomes"), problem.population, spread_.size()),
        children_(labelled(exec, "yoke::search::children"), problem.population, spread_.size()),
        order_(labelled(exec, "yoke::search::order"), problem.population),
        parents_(labelled(exec, "yoke::search::parents"), problem.population, 2) {
    // A common ancestor gives each hidden unit the same role in both parents, as crossover needs.
    fill_with_ancestor(exec, genomes_, problem);
    GaSettings first = settings;
    first.elites =
        std::clamp<int>(problem.initial_population.size(), settings.elites, problem.population);
    mutate(exec, genomes_, spread_, first, {seed_, 0});
  }

  [[nodiscard]] DeviceMatrix<float const> ask() const override { return genomes_; }
  [[nodiscard]] int candidate() const override { return 0; }
  [[nodiscard]] int group(int /*individual*/) const override { return 0; }

  void update(DeviceVector<double const> const& fitness, int generation) override {
    rank(exec_, fitness, order_);
    choose_parents(exec_, order_, parents_, settings_, {seed_, generation});
    cross(exec_, genomes_, parents_, children_, settings_.crossover, {seed_, generation});
    rewire(exec_, genomes_, parents_, children_, links_, settings_, {seed_, generation});
    mutate(exec_, children_, spread_, settings_, {seed_, generation});
    std::swap(genomes_, children_);
  }

  [[nodiscard]] DeviceMatrix<float> state() const override { return genomes_; }
  void sample(int /*generation*/) override {}

 private:
  Exec exec_;
  std::uint64_t seed_;
  GaSettings settings_;
  Links links_;
  DeviceVector<float> spread_;
  DeviceMatrix<float> genomes_;
  DeviceMatrix<float> children_;
  DeviceVector<int> order_;
  DeviceMatrix<int> parents_;
};

}  // namespace

std::unique_ptr<Search> make_ga(Exec const& exec, Problem const& problem,
                                GaSettings const& settings) {
  if (settings.elites < 1 || settings.elites >= problem.population || settings.tournament < 1) {
    throw std::invalid_argument("a genetic algorithm needs an elite, a child and an entrant");
  }
  return std::make_unique<GeneticAlgorithm>(exec, problem, settings);
}

}  // namespace yoke::search
