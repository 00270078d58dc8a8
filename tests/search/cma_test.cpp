#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "searches.hpp"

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

TEST(Cma, WidensATinyFirstStep) {
  auto const cma = make_cma(Exec(), test_problem(16), {1e-4F});
  EXPECT_LT(miss_left(*cma, 16, 300), 1e-4);
}

}  // namespace
}  // namespace yoke::search
