#include "centred_ranks.hpp"

#include "yoke/core/math.hpp"

namespace yoke::search {
namespace {

using Key = std::int64_t;

// The population is sorted in runs of this length, and each individual is looked up in every run.
constexpr int run_length = 64;
constexpr int most_groups = 1024;  // Of runs. A thread looks one individual up in one group.

// Keys are in the order of the numbers.
KOKKOS_INLINE_FUNCTION Key key_of(double fitness) {
  auto const size = math::bit_cast<Key>(fabs(fitness));
  return std::isnan(fitness) ? INT64_MIN : fitness < 0 ? -size : size;
}

KOKKOS_INLINE_FUNCTION int length_of_run(int first, int population) {
  return population - first < run_length ? population - first : run_length;
}

// Counts the sorted keys that are less than `key`.
KOKKOS_INLINE_FUNCTION int count_below(Key const* keys, int length, Key key) {
  int count = 0;
  for (int stride = run_length; stride > 0; stride /= 2) {
    if (count + stride <= length && keys[count + stride - 1] < key) count += stride;
  }
  return count;
}

void sort_runs(Exec const& exec, DeviceVector<double const> const& fitness,
               DeviceVector<Key> const& sorted, DeviceVector<int> const& leads) {
  int const population = sorted.extent_int(0);
  Kokkos::parallel_for(
      "yoke::search::sort_runs", Range(exec, 0, population), KOKKOS_LAMBDA(int individual) {
        int const first = individual - individual % run_length;
        Key const key = key_of(fitness(individual));
        int place = first;
        YOKE_UNROLLED_8
        for (int other = first; other < first + length_of_run(first, population); ++other) {
          Key const others = key_of(fitness(other));
          place += others < key || (others == key && other < individual) ? 1 : 0;
        }
        sorted(place) = key;
        if (individual < leads.extent_int(0)) leads(individual) = 0;
      });
}

void count_leads(Exec const& exec, DeviceVector<double const> const& fitness,
                 DeviceVector<Key const> const& sorted, int first_ranked,
                 DeviceVector<int> const& leads) {
  int const population = sorted.extent_int(0);
  Index const ranked = leads.extent_int(0);
  int const groups = std::min(math::divide_up(population, run_length), most_groups);
  Kokkos::parallel_for(
      "yoke::search::count_leads", Range(exec, 0, groups * ranked), KOKKOS_LAMBDA(Index i) {
        Key const key = key_of(fitness(first_ranked + i % ranked));
        int lead = 0;
        for (int first = static_cast<int>(i / ranked) * run_length; first < population;
             first += groups * run_length) {
          int const length = length_of_run(first, population);
          lead += count_below(&sorted(first), length, key) -
                  (length - count_below(&sorted(first), length, key + 1));
        }
        Kokkos::atomic_add(&leads(i % ranked), lead);
      });
}

}  // namespace

CentredRanks::CentredRanks(Exec const& exec, int population, int first, int count)
    : exec_(exec),
      first_(first),
      sorted_(labelled(exec, "yoke::search::sorted_fitness"), population),
      leads_(labelled(exec, "yoke::search::leads"), count) {}

DeviceVector<int const> CentredRanks::of(DeviceVector<double const> const& fitness) const {
  sort_runs(exec_, fitness, sorted_, leads_);
  count_leads(exec_, fitness, sorted_, first_, leads_);
  return leads_;
}

}  // namespace yoke::search
