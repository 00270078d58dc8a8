#include "data.hpp"
#include "yoke/core/intrinsics.hpp"

namespace yoke::probe {
namespace {

// A quarter of the values are 1. Their places are listed, in any order, or only counted.
struct Sieve {
  DeviceVector<float const> values;
  DeviceVector<int> count;
  int* places;  // Null: count only.

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool keeps(Index i) const { return values(i) == 1; }
  KOKKOS_INLINE_FUNCTION void list(int place, Index i) const {
    if (places != nullptr) places[place] = static_cast<int>(i);
  }
};

void by_atomics(Exec const& exec, Sieve const& sieve) {
  Kokkos::parallel_for(
      "yoke::probe::by_atomics", Range(exec, 0, sieve.values.extent_int(0)),
      KOKKOS_LAMBDA(Index i) {
        if (sieve.keeps(i)) sieve.list(Kokkos::atomic_fetch_add(sieve.count.data(), 1), i);
      });
}

void by_ballot(Exec const& exec, Sieve const& sieve) {
  Kokkos::parallel_for(
      "yoke::probe::by_ballot", Range(exec, 0, sieve.values.extent_int(0)), KOKKOS_LAMBDA(Index i) {
        if (sieve.keeps(i)) sieve.list(claim_together(sieve.count.data()), i);
      });
}

void by_team_scans(Exec const& exec, Sieve const& sieve) {
  constexpr int threads = device_is_host ? 1 : 256;
  constexpr int share = 4096;  // Of a team.
  Kokkos::parallel_for(
      "yoke::probe::by_team_scans", Teams(exec, sieve.values.extent_int(0) / share, threads),
      KOKKOS_LAMBDA(Team const& team) {
        int const first = team.league_rank() * share + team.team_rank();
        int kept = 0;
        for (int i = 0; i < share; i += threads) kept += sieve.keeps(first + i) ? 1 : 0;
        int place = team.team_scan(kept, sieve.count.data());
        if (sieve.places == nullptr) return;
        for (int i = 0; i < share; i += threads) {
          if (sieve.keeps(first + i)) sieve.list(place++, first + i);
        }
      });
}

bool is_right(Exec const& exec, Sieve const& sieve, DeviceVector<int> const& places,
              Pattern pattern) {
  std::vector<bool> due(sieve.values.size());
  int count = 0;
  for (Index i = 0; i < sieve.values.extent_int(0); ++i)
    count += (due[i] = pattern(i) == 1) ? 1 : 0;
  if (to_host(exec, sieve.count)[0] != count) return false;
  if (sieve.places == nullptr) return true;
  for (int const place : to_host(exec, part(places, 0, count))) {
    if (place < 0 || place >= sieve.values.extent_int(0) || !due[place]) return false;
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
  Sieve sieve{filled(exec, size, pattern),
              DeviceVector<int>(labelled(exec, "yoke::probe::count"), 1), nullptr};
  for (bool const lists : {false, true}) {
    sieve.places = lists ? places.data() : nullptr;
    auto const measure = [&](char const* way, auto* sift) {
      Case const what{lists ? tasks::compaction : tasks::counting, way, 0, Ceiling::memory,
                      bytes_of(sieve.values) * (lists ? 1.25 : 1)};
      if (sift == by_ballot && !bench.has_device_for(what)) return;
      Kokkos::deep_copy(exec, places, -1);
      auto const run = [&] {
        Kokkos::deep_copy(exec, sieve.count, 0);
        sift(exec, sieve);
        exec.fence();  // The clock is read next.
      };
      bench.measure(what, run, [&] { return is_right(exec, sieve, places, pattern); });
    };
    measure("atomics", by_atomics);
    measure("team scans", by_team_scans);
    measure("ballot and broadcast", by_ballot);
  }
}

}  // namespace yoke::probe
