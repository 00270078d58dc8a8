#include "genes.hpp"

#include <algorithm>
#include <cmath>

namespace yoke::search {
namespace {

void fill_with_initial_population(Exec const& exec, DeviceMatrix<float> const& genomes,
                                  Problem const& problem) {
  fill_from_host(exec, genomes, [&](float* next) {
    for (std::size_t i = 0; i < genomes.extent(0); ++i, next += genomes.extent(1)) {
      auto const& initial = problem.initial_population[i % problem.initial_population.size()];
      if (initial.size() != problem.step_spread.size())
        throw std::invalid_argument("give an initial genome as many genes as the problem has");
      std::fill(std::copy(initial.begin(), initial.end(), next), next + genomes.extent(1), 0.0F);
    }
  });
}

}  // namespace

DeviceVector<float> padded(Exec const& exec, std::string const& label, std::vector<float> values) {
  values.resize(padded_genes(static_cast<int>(values.size())));
  return copied(exec, label, values);
}

int free_genes(Problem const& problem) {
  auto const& spread = problem.step_spread;
  return static_cast<int>(spread.size() - std::count(spread.begin(), spread.end(), 0.0F));
}

void fill_with_ancestor(Exec const& exec, DeviceMatrix<float> const& genomes,
                        Problem const& problem) {
  if (problem.initial_spread.size() != problem.step_spread.size()) {
    throw std::invalid_argument("give every gene an initial spread and a step spread");
  }
  if (!problem.initial_population.empty())
    return fill_with_initial_population(exec, genomes, problem);
  auto const spread = padded(exec, "yoke::search::initial_spread", problem.initial_spread);
  RandomId const id{problem.seed, Purpose::initial_genes};
  for_tiles(
      "yoke::search::fill_with_ancestor", exec, genomes.extent_int(0), genomes.extent_int(1) / 4,
      KOKKOS_LAMBDA(int row, int first, int end) {
        for (int four = first; four < end; ++four) {
          auto const noise = normals(id, four);
          for (int i = 0; i < 4; ++i) {
            genomes(row, 4 * four + i) = fmaf(spread(4 * four + i), noise[i], 0.0F);
          }
        }
      });
  Links const links = problem.links;
  for_tiles(
      "yoke::search::link_ancestor", exec, genomes.extent_int(0), links.count,
      KOKKOS_LAMBDA(int row, int first, int end) {
        for (int link = first; link < end; ++link) {
          genomes(row, links.first_source + link) =
              static_cast<float>(link_stream(id.seed, 0, 0, link).below(links.choices));
        }
      });
  exec.fence();  // The spread is freed next.
}

std::uint64_t offshoot(std::uint64_t seed, int number) {
  auto const words = random_words(identity(seed, Purpose::initial_genes, 1, number), 0);
  return number == 0 ? seed : std::uint64_t{words[0]} << 32U | words[1];
}

float annealing(int generation, double half_life) {
  return half_life == 0 ? 1.0F : static_cast<float>(half_life / (half_life + generation));
}

int share(double fraction, int count) {
  return std::clamp(static_cast<int>(std::lround(fraction * count)), 1, count);
}

}  // namespace yoke::search
