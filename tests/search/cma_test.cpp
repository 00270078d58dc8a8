#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "test_functions.hpp"

namespace yoke::search {
namespace {

TEST(Cma, TheMeanMovesToTheLogWeightedBestHalf) {
  auto const cma = make_cma(Exec(), test_problem(4), {0.3F});
  auto const before = genomes_of(*cma);
  tell(*cma, {1, 7, 0, 9});
  double const first = std::log(2.5) / (std::log(2.5) + std::log(1.25));
  Genome const mean = genomes_of(*cma)[cma->candidate()];
  for (int gene = 0; gene < test_genes; ++gene)
    EXPECT_NEAR(mean[gene], first * before[3][gene] + (1 - first) * before[1][gene], 1e-5);
}

// With one step size for all genes, this would take a thousand times as long.
TEST(Cma, LearnsTheAxesOfAnEllipsoid) {
  constexpr int population = 16;
  auto const cost = [](Genome const& genome) {
    double sum = 0;
    for (int gene = 0; gene < test_genes; ++gene)
      sum += std::pow(1e6, gene / (test_genes - 1.0)) * genome[gene] * genome[gene];
    return sum;
  };
  auto const cma = make_cma(Exec(), test_problem(population), {1});
  std::vector<double> fitness(population);
  for (int generation = 1; generation <= 1000; ++generation) {
    auto const genomes = genomes_of(*cma);
    for (int i = 0; i < population; ++i) fitness[i] = -cost(genomes[i]);
    tell(*cma, fitness);
  }
  EXPECT_LT(cost(genomes_of(*cma)[cma->candidate()]), 1e-9);
}

// pycma 4.6 takes these at the median of 11 seeds.
TEST(FullCma, NeedsAboutTheEvaluationsOfPycma) {
  for (auto const& [cost, peer] :
       {std::pair<Cost, int>(miss, 1020), {ellipsoid, 3670}, {rosenbrock, 4920}}) {
    std::vector<int> counts;
    for (int seed = 1; seed <= 5; ++seed)
      counts.push_back(evaluations_of_full_cma(cost, 10, seed, 2 * peer));
    std::sort(counts.begin(), counts.end());
    EXPECT_LT(counts[2], 1.3 * peer);
  }
}

// A reflection mixes all axes, which leaves a diagonal covariance nothing to learn.
TEST(FullCma, DoesNotMindATurnedEllipsoid) {
  auto const turned = [](Genome x) {
    float const shift = 2 * (std::accumulate(x.begin(), x.end(), 0.0F) / 10 - 1);
    for (float& gene : x) gene -= shift;
    return ellipsoid(x);
  };
  EXPECT_LT(evaluations_of_full_cma(turned, 10, 1, 10'000), 5000);
}

TEST(FullCma, StaysFiniteUnderPureNoiseAndLeavesFixedGenesAlone) {
  Problem problem = test_problem(6, 3);
  problem.step_spread[1] = 0;
  auto const cma = make_full_cma(Exec(), problem, {});
  float const fixed = genomes_of(*cma, 3)[0][1];
  for (int generation = 0; generation < 5000; ++generation) tell(*cma, {3, 1, 4, 5, 9, 2});
  for (Genome const& genome : genomes_of(*cma, 3)) {
    EXPECT_TRUE(std::isfinite(genome[0] + genome[2]));
    EXPECT_EQ(genome[1], fixed);
  }
}

TEST(Cma, WidensATinyFirstStep) {
  auto const cma = make_cma(Exec(), test_problem(16), {1e-4F});
  EXPECT_LT(miss_left(*cma, 16, 300), 1e-4);
}

}  // namespace
}  // namespace yoke::search
