#pragma once

#include "yoke/core/random.hpp"
#include "yoke/search/search.hpp"

// Helpers shared by the searches. Kernels take genes in fours, as the generator gives four at once.
namespace yoke::search {

// A tile is one item on a GPU, and long enough for a vectorised loop on a CPU core.
constexpr int tile = device_is_host ? 256 : 1;

// Runs work(row, first, end) over tiles of each row's `length` items.
template <class Work>
void for_tiles(char const* label, Exec const& exec, Index rows, int length, Work const& work) {
  Index const tiles = (length + tile - 1) / tile;
  Kokkos::parallel_for(
      label, Range(exec, 0, rows * tiles), KOKKOS_LAMBDA(Index i) {
        int const first = static_cast<int>(i % tiles) * tile;
        work(static_cast<int>(i / tiles), first, first + tile < length ? first + tile : length);
      });
}

KOKKOS_INLINE_FUNCTION RandomId identity(std::uint64_t seed, Purpose purpose, int generation,
                                         int item) {
  return {seed, purpose, static_cast<std::uint32_t>(generation), static_cast<std::uint32_t>(item)};
}

// Returns a random sequence that belongs to one link of one child.
KOKKOS_INLINE_FUNCTION RandomSequence link_stream(std::uint64_t seed, int generation, int child,
                                                  int link) {
  constexpr int blocks_of_link = 64;  // More than rejection sampling can use up.
  return RandomSequence(identity(seed, Purpose::rewiring, generation, child),
                        link * blocks_of_link);
}

// Returns exp(x) for |x| up to 2, with the same bits on every backend.
KOKKOS_INLINE_FUNCTION double growth(float x) {
  double const t = math::tanh(x / 2);
  return (1 + t) / (1 - t);
}

// Copies `values` to the device, padded like a genome.
DeviceVector<float> padded(Exec const& exec, std::string const& label, std::vector<float> values);

// Returns the number of genes whose step spread is not 0.
int free_genes(Problem const& problem);

// Returns some consecutive rows.
inline DeviceMatrix<float> rows_of(DeviceMatrix<float> const& matrix, int first, int count) {
  return Kokkos::subview(matrix, std::pair(first, first + count), Kokkos::ALL);
}

// Sets every row to the common ancestor, or cycles through the initial population if there is one.
void fill_with_ancestor(Exec const& exec, DeviceMatrix<float> const& genomes,
                        Problem const& problem);

// Returns the decay factor 1 / (1 + generation / half_life), or 1 if half_life is 0.
float annealing(int generation, double half_life);

// Returns fraction * count, rounded and kept between 1 and count.
int share(double fraction, int count);

}  // namespace yoke::search
