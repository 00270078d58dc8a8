#pragma once

#include <cmath>
#include <functional>

#include "searches.hpp"

// The usual costs for CMA-ES. Each has its least value, 0, at a genome of ones.
namespace yoke::search {

using Cost = std::function<double(Genome const&)>;

// Its axes' curvatures span a factor of a million.
inline double ellipsoid(Genome const& x) {
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i)
    sum += std::pow(1e6, static_cast<double>(i) / static_cast<double>(x.size() - 1)) *
           (x[i] - 1.0) * (x[i] - 1.0);
  return sum;
}

inline double rosenbrock(Genome const& x) {
  double sum = 0;
  for (std::size_t i = 0; i + 1 < x.size(); ++i)
    sum += 100 * std::pow(double{x[i]} * x[i] - x[i + 1], 2) + std::pow(x[i] - 1.0, 2);
  return sum;
}

// Returns the evaluations until one costs under 1e-6, from zeros with a sigma of 0.5 and Hansen's
// population. It gives up at `most`.
inline int evaluations_of_full_cma(Cost const& cost, int genes, std::uint64_t seed, int most) {
  int const population = 4 + static_cast<int>(3 * std::log(genes));
  auto const cma =
      make_full_cma(Exec(), {seed, population, Genome(genes, 0), Genome(genes, 1)}, {0.5F});
  int evaluations = 0;
  for (double least = 1; least >= 1e-6 && evaluations < most; evaluations += population) {
    auto const genomes = genomes_of(*cma, genes);
    std::vector<double> fitness(population);
    for (int i = 0; i < population; ++i) least = std::min(least, -(fitness[i] = -cost(genomes[i])));
    tell(*cma, fitness);
  }
  return evaluations;
}

}  // namespace yoke::search
