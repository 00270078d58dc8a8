#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "searches.hpp"

namespace yoke::search {
namespace {

constexpr int population = 2000;

GaSettings cloning() {
  GaSettings settings;
  settings.elites = 2;
  settings.crossover_rate = 0;
  settings.mutation_rate = 0;
  return settings;
}

// Every gene of a parent is its place in the ranking, so children show where theirs came from.
std::vector<Genome> children_of_numbered_parents(GaSettings const& settings) {
  auto const ga = make_ga(Exec(), test_problem(population), settings);
  std::vector<float> genes;
  std::vector<double> fitness;
  for (int i = 0; i < population; ++i) {
    auto const place = static_cast<float>((7 * i + 5) % population);
    genes.insert(genes.end(), ga->state().extent(1), place);
    fitness.push_back(-place);
  }
  to_device(Exec(), ga->state(), genes);
  ga->restore(0);
  tell(*ga, fitness);
  auto children = genomes_of(*ga);
  EXPECT_EQ(children[ga->candidate()], Genome(test_genes, 0)) << "the best must stay as it is";
  EXPECT_EQ(children[1], Genome(test_genes, 1)) << "the second elite must stay as it is";
  children.erase(children.begin(), children.begin() + 2);
  return children;
}

double mean_first_gene(std::vector<Genome> const& genomes) {
  double sum = 0;
  for (Genome const& genome : genomes) sum += genome[0];
  return sum / static_cast<double>(genomes.size());
}

TEST(Ga, TruncationBreedsFromExactlyTheBest) {
  GaSettings settings = cloning();
  settings.fraction = 0.005;
  std::set<float> parents;
  for (Genome const& child : children_of_numbered_parents(settings)) {
    parents.insert(child.begin(), child.end());
  }
  EXPECT_EQ(parents, (std::set<float>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
}

// The least of k uniform draws has mean 1 / (k + 1) and variance k / ((k + 1)^2 (k + 2)).
TEST(Ga, TournamentsHaveThePressureOfTheory) {
  GaSettings settings = cloning();
  settings.selection = Selection::tournament;
  for (int const k : {1, 4}) {
    settings.tournament = k;
    double const error = std::sqrt(k / (k + 2.0) / population) / (k + 1);
    EXPECT_NEAR(mean_first_gene(children_of_numbered_parents(settings)) / population, 1.0 / (k + 1),
                4 * error);
  }
}

// With parents 0 and 1, a quarter of the children have two different ones at a rate of a half.
TEST(Ga, CrossoverMixesTwoParentsAtItsRate) {
  GaSettings settings = cloning();
  settings.fraction = 2.0 / population;
  settings.crossover_rate = 0.5F;
  for (auto const crossover : {Crossover::uniform, Crossover::blend}) {
    settings.crossover = crossover;
    int mixed = 0;
    double ones = 0;
    for (Genome const& child : children_of_numbered_parents(settings)) {
      double const sum = std::accumulate(child.begin(), child.end(), 0.0);
      if (sum == 0 || sum == test_genes) continue;
      ++mixed;
      ones += sum;
      EXPECT_EQ(std::set(child.begin(), child.end()),
                (crossover == Crossover::blend ? std::set{0.5F} : std::set{0.0F, 1.0F}));
    }
    EXPECT_NEAR(mixed, population / 4.0, 4 * std::sqrt(population * 3.0 / 16));
    EXPECT_NEAR(ones / (mixed * test_genes), 0.5, 2 / std::sqrt(mixed * test_genes));
  }
}

TEST(Ga, MutationHasItsRateAndSize) {
  GaSettings settings = cloning();
  settings.fraction = 0;
  settings.mutation_rate = 0.25F;
  settings.sigma = 0.5F;
  auto const children = children_of_numbered_parents(settings);
  double mutated = 0;
  double squares = 0;
  for (Genome const& child : children) {
    mutated += test_genes - static_cast<double>(std::count(child.begin(), child.end(), 0.0F));
    squares += std::inner_product(child.begin(), child.end(), child.begin(), 0.0);
  }
  auto const genes = static_cast<double>(children.size() * test_genes);
  EXPECT_NEAR(mutated / genes, 0.25, 4 * std::sqrt(0.25 * 0.75 / genes));
  EXPECT_NEAR(std::sqrt(squares / mutated), 0.5, 4 * 0.5 / std::sqrt(2 * mutated));
}

TEST(Ga, FindsTheBottomOfABowl) {
  EXPECT_LT(miss_left(*make_ga(Exec(), test_problem(64), {}), 64, 200), 0.02);
}

// Twenty weights, and then their sources among 50.
Problem wired_problem() {
  Problem problem = test_problem(population);
  problem.links = {20, 0, 20, 50};
  std::fill_n(&problem.initial_spread[20], 20, 0.0F);
  std::fill_n(&problem.step_spread[20], 20, 0.0F);
  return problem;
}

TEST(Ga, RewiresAndPrunesAtTheirRates) {
  GaSettings settings = cloning();
  settings.rewire_rate = 0.3F;
  auto const ga = make_ga(Exec(), wired_problem(), settings);
  Genome const ancestor = genomes_of(*ga)[0];
  tell(*ga, std::vector<double>(population));
  auto const children = genomes_of(*ga);
  EXPECT_EQ(children[0], ancestor);
  std::multiset<float> drawn;
  for (Genome const& child : children) {
    for (int link = 0; link < 20; ++link) {
      if (child[link] == 0) {
        drawn.insert(child[20 + link]);
      } else {
        ASSERT_EQ(std::pair(child[link], child[20 + link]),
                  std::pair(ancestor[link], ancestor[20 + link]));
      }
    }
  }
  EXPECT_NEAR(drawn.size(), 0.3 * 20 * population, 400);
  EXPECT_NEAR(drawn.count(-1), 0.25 * 0.3 * 20 * population, 250);
  for (int source = 0; source < 50; ++source) EXPECT_NEAR(drawn.count(source), 180, 60);
}

// Only one wiring scores well, which blended sources or stray weights would never settle on.
TEST(Ga, FindsAWiring) {
  GaSettings settings;
  settings.rewire_rate = 0.05F;
  auto const ga = make_ga(Exec(), wired_problem(), settings);
  std::vector<double> fitness(population);
  for (int generation = 1; generation <= 60; ++generation) {
    auto const genomes = genomes_of(*ga);
    for (int i = 0; i < population; ++i) {
      fitness[i] = 0;
      for (int link = 0; link < 20; ++link) {
        float const source = genomes[i][20 + link];
        ASSERT_TRUE(source == std::floor(source) && source >= -1 && source < 50) << source;
        fitness[i] += source == static_cast<float>(2 * link) ? 1 : 0;
      }
    }
    tell(*ga, fitness);
  }
  EXPECT_EQ(*std::max_element(fitness.begin(), fitness.end()), 20);
}

}  // namespace
}  // namespace yoke::search
