#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "search/centred_ranks.hpp"
#include "searches.hpp"

namespace yoke::search {
namespace {

std::vector<int> serial_leads(std::vector<double> const& fitness) {
  auto const beats = [](double a, double b) { return a > b || (std::isnan(b) && !std::isnan(a)); };
  std::vector<int> leads;
  for (double const own : fitness) {
    int& lead = leads.emplace_back(0);
    for (double const other : fitness) lead += int{beats(own, other)} - int{beats(other, own)};
  }
  return leads;
}

std::vector<double> wild_fitness(std::mt19937& random, int count) {
  std::vector<double> const odd = {NAN, -NAN, INFINITY, -INFINITY, 0.0, -0.0, 1e-320, -1e300};
  std::vector<double> fitness(count);
  for (double& value : fitness)
    value =
        random() % 4 == 0 ? odd[random() % odd.size()] : static_cast<double>(random() % 99) - 50;
  return fitness;
}

TEST(CentredRanks, CountAsASerialLoopDoesWithTiesAndNan) {
  std::mt19937 random(1);
  for (int const population : {2, 63, 64, 65, 1000}) {
    auto const fitness = wild_fitness(random, population);
    auto const leads = serial_leads(fitness);
    auto const on_device = copied(Exec(), "yoke::test::fitness", fitness);
    for (int const first : {0, population / 2, population}) {
      CentredRanks const ranks(Exec(), population, first, population - first);
      EXPECT_EQ(to_host(Exec(), ranks.of(on_device)),
                std::vector(leads.begin() + first, leads.end()));
    }
  }
}

TEST(CentredRanks, AHugePopulationIsCountedWhole) {
  std::vector<double> fitness(70'001);
  for (std::size_t i = 0; i < fitness.size(); ++i)
    fitness[i] = static_cast<double>(i * 7919 % fitness.size());
  CentredRanks const ranks(Exec(), 70'001, 1, 1);
  EXPECT_EQ(to_host(Exec(), ranks.of(copied(Exec(), "yoke::test::fitness", fitness)))[0],
            2 * 7919 - 70'000);
}

// The papers' equations, in double precision, from the genomes that the search has handed out.
TEST(Pgpe, FollowsTheEquationsOfAdamAndOfClipUp) {
  constexpr int population = 70;
  for (Optimizer const optimizer : {Optimizer::adam, Optimizer::clipup}) {
    PgpeSettings const settings = {0.5F, 0.01F, 0.7F, 9, optimizer, 0.1F, 0.8F, 0.3F};
    auto const pgpe = make_pgpe(Exec(), test_problem(population), settings);
    std::vector<double> sigma(test_genes, 0.5);
    std::vector<double> velocity(test_genes);
    std::vector<double> square(test_genes);
    std::mt19937 random(2);
    for (int t = 1; t <= 6; ++t) {
      auto const genomes = genomes_of(*pgpe);
      Genome const& mean = genomes[population];
      auto const fitness = wild_fitness(random, population);
      auto const leads = serial_leads(fitness);
      std::vector<double> gradient(test_genes);
      std::vector<double> widening(test_genes);
      for (int i = 0; i < population; ++i) {
        for (int gene = 0; gene < test_genes; ++gene) {
          double const utility = leads[i] / (2.0 * (population - 1)) / population;
          double const noise = (genomes[i][gene] - mean[gene]) / sigma[gene];
          gradient[gene] += utility * noise;
          widening[gene] += utility * (noise * noise - 1);
        }
      }
      auto const rms = [](std::vector<double> const& values) {
        return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
                         test_genes);
      };
      bool const adam = optimizer == Optimizer::adam;
      for (int gene = 0; gene < test_genes; ++gene) {
        velocity[gene] = 0.8 * velocity[gene] + gradient[gene] * (adam ? 0.2 : 0.5 / rms(gradient));
        square[gene] = 0.999 * square[gene] + 0.001 * gradient[gene] * gradient[gene];
      }
      double const speed = adam ? 1 : std::max(rms(velocity), 1.0);
      tell(*pgpe, fitness);
      Genome const moved = genomes_of(*pgpe)[population];
      for (int gene = 0; gene < test_genes; ++gene) {
        velocity[gene] /= speed;
        double const move = adam ? velocity[gene] / (1 - std::pow(0.8, t)) /
                                       std::sqrt(square[gene] / (1 - std::pow(0.999, t)))
                                 : velocity[gene];
        double const step = 0.1 * sigma[gene] / 0.5;
        ASSERT_NEAR(moved[gene], mean[gene] + step * (move - 0.3 * mean[gene]), 2e-4) << t;
        sigma[gene] *= std::exp(0.7 * widening[gene]) * (9.0 + t - 1) / (9 + t);
      }
    }
  }
}

TEST(Pgpe, EachSigmaFindsItsOwnScale) {
  constexpr int population = 200;
  PgpeSettings settings;
  settings.sigma_step = 1;
  settings.min_sigma = 1e-3F;
  settings.step = 0;
  Problem problem = test_problem(population);
  problem.initial_spread.assign(test_genes, 0);
  problem.step_spread[2] = 0;
  auto const pgpe = make_pgpe(Exec(), problem, settings);
  for (int generation = 0; generation < 50; ++generation) {
    auto const genomes = genomes_of(*pgpe);
    std::vector<double> fitness(population);
    for (int i = 0; i < population; ++i) fitness[i] = -std::abs(genomes[i][0]);
    tell(*pgpe, fitness);
  }
  auto const sigma = to_host(Exec(), row(pgpe->state(), 1));
  EXPECT_EQ(sigma[0], 1e-3F);
  EXPECT_GT(sigma[1], 0.03);
  EXPECT_EQ(genomes_of(*pgpe)[0][2], 0);
}

// A twin of each shard finds its part of the sums first, in place of another process.
TEST(Pgpe, ShardsGiveTheBitsOfOneSearch) {
  constexpr int population = 46;
  std::mt19937 random(3);
  auto const fitness = wild_fitness(random, population);
  auto const whole = make_pgpe(Exec(), test_problem(population), {});
  tell(*whole, fitness);
  auto const expected = genomes_of(*whole);
  for (int const size : {2, 5, 30}) {
    std::vector<std::int64_t> total;
    auto const add = [&](std::vector<std::int64_t> mine) {
      total.resize(mine.size());
      for (std::size_t i = 0; i < mine.size(); ++i) total[i] += mine[i];
      return mine;
    };
    for (int rank = 0; rank < size; ++rank)
      tell(*make_pgpe(Exec(), test_problem(population), {}, {rank, size, add}), fitness);
    std::vector<Genome> genomes;
    for (int rank = 0; rank < size; ++rank) {
      auto const shard = make_pgpe(Exec(), test_problem(population), {},
                                   {rank, size, [&](auto const&) { return total; }});
      tell(*shard, fitness);
      auto const own = genomes_of(*shard);
      EXPECT_EQ(own[shard->candidate()], expected.back());
      genomes.insert(genomes.end(), own.begin(), own.end() - (rank + 1 < size ? 1 : 0));
    }
    EXPECT_EQ(genomes, expected);
  }
}

TEST(AnySearch, NanRanksLastAndSpoilsNothing) {
  constexpr int population = 32;
  Problem const problem = test_problem(population, 8);
  for (auto const& search :
       {make_es(Exec(), problem, {}), make_pgpe(Exec(), problem, {}), make_ga(Exec(), problem, {}),
        make_cma(Exec(), problem, {}), make_full_cma(Exec(), problem, {})}) {
    tell(*search, std::vector<double>(population, NAN));
    for (int generation = 0; generation < 200; ++generation) {
      auto const genomes = genomes_of(*search, 8);
      std::vector<double> fitness(population);
      for (int i = 0; i < population; ++i)
        fitness[i] = i % 7 == generation % 7 ? NAN : -miss(genomes[i]);
      tell(*search, fitness);
    }
    EXPECT_LT(miss(genomes_of(*search, 8)[search->candidate()]), 0.2);
  }
}

}  // namespace
}  // namespace yoke::search
