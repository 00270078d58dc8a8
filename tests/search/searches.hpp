#pragma once

#include <vector>

#include "yoke/search/search.hpp"

namespace yoke::search {

using Genome = std::vector<float>;

constexpr int test_genes = 45;  // No multiple of four, so the padding is in play.

inline Problem test_problem(int population, int genes = test_genes) {
  return {3, population, Genome(genes, 1), Genome(genes, 1)};
}

inline std::vector<Genome> genomes_of(Search const& search, int genes = test_genes) {
  auto const all = to_host(Exec(), search.ask());
  std::vector<Genome> genomes;
  for (std::size_t first = 0; first < all.size(); first += search.ask().extent(1)) {
    genomes.emplace_back(&all[first], &all[first] + genes);
  }
  return genomes;
}

inline void tell(Search& search, std::vector<double> const& fitness) {
  DeviceVector<double> const view("yoke::test::fitness", fitness.size());
  to_device(Exec(), view, fitness);
  search.tell(view);
  Exec().fence();  // The view is freed next.
}

// The squared distance from a genome of ones.
inline double miss(Genome const& genome) {
  double sum = 0;
  for (double const gene : genome) sum += (gene - 1) * (gene - 1);
  return sum;
}

// The share of the candidate's miss that is left after `generations`.
inline double miss_left(Search& search, int population, int generations) {
  double const at_first = miss(genomes_of(search)[search.candidate()]);
  std::vector<double> fitness(population);
  for (int generation = 1; generation <= generations; ++generation) {
    auto const genomes = genomes_of(search);
    for (int i = 0; i < population; ++i) fitness[i] = -miss(genomes[i]);
    tell(search, fitness);
  }
  return miss(genomes_of(search)[search.candidate()]) / at_first;
}

}  // namespace yoke::search
