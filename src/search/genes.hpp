#pragma once

#include "yoke/core/random.hpp"
#include "yoke/search/search.hpp"

// What the searches share. Genes come in fours, as random numbers do.
namespace yoke::search {

// Runs work(row, first, end) over tiles of each row's `length` items: one item to a GPU's thread,
// and to a core enough for a vectorised loop.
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

// A link's own random numbers.
KOKKOS_INLINE_FUNCTION RandomSequence link_stream(std::uint64_t seed, int generation, int child,
                                                  int link) {
  constexpr int blocks_of_link = 64;  // More than a sequence can reject.
  return RandomSequence(identity(seed, Purpose::rewiring, generation, child),
                        link * blocks_of_link);
}

// `values` on the device, padded like a genome.
DeviceVector<float> padded(Exec const& exec, std::string const& label, std::vector<float> values);

// Sets every row to the common ancestor, or to the founders in turn.
void fill_with_ancestor(Exec const& exec, DeviceMatrix<float> const& genomes,
                        Problem const& problem);

// Falls from 1 as 1 / (1 + generation / half_life).
float annealing(int generation, double half_life);

// That share of `count`, rounded, and at least one.
int share(double fraction, int count);

}  // namespace yoke::search
