#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "searches.hpp"

namespace yoke::search {
namespace {

void expect_serial_elites(std::unique_ptr<Archive> const& archive, int population, int cells) {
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
  auto scalars = to_host(Exec(), archive->scalars());
  scalars.resize(cells);
  EXPECT_EQ(scalars, best);
  for (int cell = 0; cell < cells - 1; ++cell) {
    Genome held = to_host(Exec(), row(archive->state(), cell));
    held.resize(test_genes);
    EXPECT_EQ(held, elites[cell]) << cell;
  }
  EXPECT_EQ(genomes_of(*archive)[archive->candidate()],
            elites[std::max_element(best.begin(), best.end()) - best.begin()]);
}

TEST(Archive, HoldsWhatASerialOneHolds) {
  ArchiveSettings const settings = {23, 0.05F, 0.2F, 0};
  expect_serial_elites(make_archive(Exec(), test_problem(40), settings), 40, 23);
  expect_serial_elites(make_cma_mae(Exec(), test_problem(40), settings, {}), 40, 23);
}

// Fontaine and Nikolaidis's test: the cells follow the sums of the genome's halves, which mutations
// alone seldom take far. Returns the cells that are filled, and the best fitness.
std::pair<int, double> explore(Archive& archive, int population) {
  for (int generation = 0; generation < 300; ++generation) {
    auto const genomes = genomes_of(archive);
    std::vector<double> fitness(population);
    std::vector<int> places(population);
    for (int i = 0; i < population; ++i) {
      fitness[i] = -miss(genomes[i]);
      for (int const first : {0, 22}) {
        auto const half = genomes[i].begin() + first;
        places[i] = 20 * places[i] +
                    std::clamp(static_cast<int>(std::accumulate(half, half + 22, 60.0) / 6), 0, 19);
      }
    }
    to_device(Exec(), archive.cells(), places);
    tell(archive, fitness);
  }
  auto const elites = to_host(Exec(), archive.scalars());
  return {400 - std::count(elites.begin(), elites.begin() + 400, -INFINITY),
          *std::max_element(elites.begin(), elites.begin() + 400)};
}

TEST(Archive, CmaMaeOptimisesAtARateOfZeroAndExploresAboveIt) {
  auto const with_rate = [](double rate) {
    return explore(*make_cma_mae(Exec(), test_problem(64), {400, 0, 0, 0}, {4, 0.1F, rate}), 64);
  };
  auto const [few, optimum] = with_rate(0);
  auto const [many, good] = with_rate(0.1);
  EXPECT_GT(optimum, -1e-3);
  EXPECT_GT(many, 3 * few);
  EXPECT_GT(many,
            2 * explore(*make_archive(Exec(), test_problem(64), {400, 0.1F, 0, 0}), 64).first);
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
