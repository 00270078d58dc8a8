#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "searches.hpp"

namespace yoke::search {
namespace {

TEST(Archive, HoldsWhatASerialOneHolds) {
  constexpr int population = 40;
  constexpr int cells = 23;
  auto const archive = make_archive(Exec(), test_problem(population), {cells, 0.05F, 0.2F, 0});
  std::vector<double> best(cells, -INFINITY);
  std::vector<Genome> elites(cells);
  std::mt19937 random(2);
  for (int generation = 1; generation <= 12; ++generation) {
    auto const genomes = genomes_of(*archive);
    std::vector<double> fitness(population);
    std::vector<int> places(population);
    for (int i = 0; i < population; ++i) {
      fitness[i] = static_cast<double>(random() % 30);                      // With ties.
      int const cell = places[i] = static_cast<int>(random() % cells) - 1;  // The last stays empty.
      if (cell >= 0 && fitness[i] > best[cell])
        std::tie(best[cell], elites[cell]) = std::pair(fitness[i], genomes[i]);
    }
    to_device(Exec(), archive->cells(), places);
    tell(*archive, fitness);
  }
  EXPECT_EQ(to_host(Exec(), archive->scalars()), best);
  for (int cell = 0; cell < cells - 1; ++cell) {
    Genome held = to_host(Exec(), row(archive->state(), cell));
    held.resize(test_genes);
    EXPECT_EQ(held, elites[cell]) << cell;
  }
  EXPECT_EQ(genomes_of(*archive)[archive->candidate()],
            elites[std::max_element(best.begin(), best.end()) - best.begin()]);
}

TEST(Archive, ChildrenComeFromFilledCellsAlone) {
  Problem problem = test_problem(8);
  problem.initial_population = {Genome(test_genes, 1), Genome(test_genes, 2),
                                Genome(test_genes, 3)};
  auto const archive = make_archive(Exec(), problem, {5, 0, 0, 0});
  EXPECT_EQ(genomes_of(*archive)[2], problem.initial_population[2]);
  to_device(Exec(), archive->cells(), {-1, 4, -1, -1, -1, -1, -1, -1});
  tell(*archive, std::vector<double>(8));
  for (Genome const& child : genomes_of(*archive)) EXPECT_EQ(child, problem.initial_population[1]);
}

}  // namespace
}  // namespace yoke::search
