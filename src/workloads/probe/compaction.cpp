#include "data.hpp"
#include "yoke/core/detail/intrinsics.hpp"

namespace yoke::probe {
namespace {

// Lists the indices of the values that equal 1 (a quarter) in any order, or only counts them.
struct Compaction {
  DeviceVector<float const> values;
  DeviceVector<int> count;
  int* places;  // Null if the values are only counted.

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool keeps(Index i) const { return values(i) == 1; }
  KOKKOS_INLINE_FUNCTION void list(int place, Index i) const {
    if (places != nullptr) places[place] = static_cast<int>(i);
  }
};

void by_atomics(Exec const& exec, Compaction const& compaction) {
  Kokkos::parallel_for(
      "yoke::probe::by_atomics", Range(exec, 0, compaction.values.extent_int(0)),
      KOKKOS_LAMBDA(Index i) {
        if (compaction.keeps(i))
          compaction.list(Kokkos::atomic_fetch_add(compaction.count.data(), 1), i);
      });
}

void by_ballot(Exec const& exec, Compaction const& compaction) {
  Kokkos::parallel_for(
      "yoke::probe::by_ballot", Range(exec, 0, compaction.values.extent_int(0)),
      KOKKOS_LAMBDA(Index i) {
        if (compaction.keeps(i)) compaction.list(claim_together(compaction.count.data()), i);
      });
}

void by_team_scans(Exec const& exec, Compaction const& compaction) {
  constexpr int threads = team_threads(256);
  constexpr int share = 4096;  // The number of values per team.
  Kokkos::parallel_for(
      "yoke::probe::by_team_scans", Teams(exec, compaction.values.extent_int(0) / share, threads),
      KOKKOS_LAMBDA(Team const& team) {
        int const first = team.league_rank() * share + team.team_rank();
        int kept = 0;
        for (int i = 0; i < share; i += threads) kept += compaction.keeps(first + i) ? 1 : 0;
        int place = team.team_scan(kept, compaction.count.data());
        if (compaction.places == nullptr) return;
        for (int i = 0; i < share; i += threads) {
          if (compaction.keeps(first + i)) compaction.list(place++, first + i);
        }
      });
}

bool is_right(Exec const& exec, Compaction const& compaction, DeviceVector<int> const& places,
              Pattern pattern) {
  std::vector<bool> due(compaction.values.size());
  int count = 0;
  for (Index i = 0; i < compaction.values.extent_int(0); ++i)
    count += (due[i] = pattern(i) == 1) ? 1 : 0;
  if (to_host(exec, compaction.count)[0] != count) return false;
  if (compaction.places == nullptr) return true;
  for (int const place : to_host(exec, part(places, 0, count))) {
    if (place < 0 || place >= compaction.values.extent_int(0) || !due[place]) return false;
    due[place] = false;
  }
  return true;
}

}  // namespace

void measure_compaction(Bench& bench) {
  Exec const exec;
  Pattern const pattern(bench.config, 13);
  Index const size = most_values(bench.config);
  DeviceVector<int> const places(labelled(exec, "yoke::probe::places"), size);
  Compaction compaction{filled(exec, size, pattern),
                        DeviceVector<int>(labelled(exec, "yoke::probe::count"), 1), nullptr};
  for (bool const lists : {false, true}) {
    compaction.places = lists ? places.data() : nullptr;
    auto const measure = [&](char const* way, auto* compact) {
      Case const what{lists ? tasks::compaction : tasks::counting, way, 0, Ceiling::memory,
                      bytes_of(compaction.values) * (lists ? 1.25 : 1)};
      if (compact == by_ballot && !bench.has_device_for(what)) return;
      Kokkos::deep_copy(exec, places, -1);
      auto const run = [&] {
        Kokkos::deep_copy(exec, compaction.count, 0);
        compact(exec, compaction);
        exec.fence();  // The clock is read next.
      };
      bench.measure(what, run, [&] { return is_right(exec, compaction, places, pattern); });
    };
    measure("atomics", by_atomics);
    measure("team scans", by_team_scans);
    measure("ballot and broadcast", by_ballot);
  }
}

}  // namespace yoke::probe
