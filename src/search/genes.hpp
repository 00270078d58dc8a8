#pragma once

#include "yoke/core/random.hpp"
#include "yoke/search/search.hpp"

// Helpers shared by the searches. Kernels take genes in fours, as the generator gives four at once.
namespace yoke::search {

// Runs work(row, first, end) over tiles of each row's `length` items. A tile is one item on a GPU,
// and long enough for a vectorised loop on a CPU core.
template <class Work>
void for_tiles(char const* label, Exec const& exec, Index rows, int length, Work const& work) {
  constexpr int tile = device_is_host ? 256 : 1;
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

// Copies `values` to the device, padded like a genome.
DeviceVector<float> padded(Exec const& exec, std::string const& label, std::vector<float> values);

// Sets every row to the common ancestor, or cycles through the initial population if there is one.
void fill_with_ancestor(Exec const& exec, DeviceMatrix<float> const& genomes,
                        Problem const& problem);

// Returns the decay factor 1 / (1 + generation / half_life), or 1 if half_life is 0.
float annealing(int generation, double half_life);

// Returns fraction * count, rounded and kept between 1 and count.
int share(double fraction, int count);

}  // namespace yoke::search
