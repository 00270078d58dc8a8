#include <gtest/gtest.h>

#include <cmath>

#include "searches.hpp"

namespace yoke::search {
namespace {

TEST(Es, PairsMirrorEachOtherAtTheAnnealedSigma) {
  constexpr int genes = 5001;
  auto const es = make_es(Exec(), test_problem(2, genes), {0.2F, 0, 1, 10});
  for (int i = 0; i < 10; ++i) tell(*es, {0, 0});
  auto const rows = genomes_of(*es, genes);
  double squares = 0;
  for (int gene = 0; gene < genes; ++gene) {
    double const noise = rows[0][gene] - rows[es->candidate()][gene];
    ASSERT_NEAR(rows[1][gene], rows[es->candidate()][gene] - noise, 1e-6);
    squares += noise * noise;
  }
  EXPECT_NEAR(std::sqrt(squares / genes), 0.1, 4 * 0.1 / std::sqrt(2.0 * genes));
}

TEST(Es, TheMeanFollowsTheBestPairs) {
  EsSettings const settings{0.1F, 0.05F, 0.5, 0};
  auto const es = make_es(Exec(), test_problem(8), settings);
  auto const before = genomes_of(*es);
  tell(*es, {1, 2, 9, 3, 4, 0, 1, 7});
  auto const after = genomes_of(*es);
  double const spread = std::sqrt(10.0);  // Of 9, 3, 1 and 7: the second pair and the fourth.
  for (int gene = 0; gene < test_genes; ++gene) {
    auto const noise = [&](int row) {
      return (before[row][gene] - before[8][gene]) / settings.sigma;
    };
    double const gradient = ((9 - 3) * noise(2) + (1 - 7) * noise(6)) / 2;
    EXPECT_NEAR(after[8][gene], before[8][gene] + settings.step * gradient / spread, 2e-6);
  }
}

TEST(Es, EqualFitnessesMoveNothing) {
  auto const es = make_es(Exec(), test_problem(4), {});
  Genome const before = genomes_of(*es)[es->candidate()];
  tell(*es, {2, 2, 2, 2});
  EXPECT_EQ(genomes_of(*es)[es->candidate()], before);
}

TEST(Es, FindsTheBottomOfABowl) {
  EXPECT_LT(miss_left(*make_es(Exec(), test_problem(64), {}), 64, 200), 0.01);
}

TEST(Es, RefusesAnOddPopulation) {
  EXPECT_THROW(make_es(Exec(), test_problem(3), {}), std::invalid_argument);
}

}  // namespace
}  // namespace yoke::search
