#include "append_list.hpp"

#include <algorithm>

#include "schedule.hpp"

namespace yoke::hough {
namespace {

// Merges each group of `ways` sorted runs. A key's rank is the number of smaller keys in it.
void merge_runs(Exec const& exec, DeviceVector<Key const> const& from, DeviceVector<Key> const& to,
                Index run, Index ways) {
  auto const count = static_cast<Index>(from.size());
  Kokkos::parallel_for(
      "yoke::hough::merge_runs", Range(exec, 0, count), KOKKOS_LAMBDA(Index i) {
        Key const key = from(i);
        Index const first = i / (run * ways) * (run * ways);
        Index place = first;
        constexpr int together = 8;  // Binary searches that are interleaved so their loads overlap.
        for (Index start = first; start < first + run * ways && start < count;
             start += together * run) {
          Index smaller[together] = {};
          for (Index step = run; step > 0; step /= 2) {
            for (int way = 0; way < together; ++way) {
              Index const probe = start + way * run + smaller[way] + step - 1;
              if (smaller[way] < run && probe < count && from(probe) < key) smaller[way] += step;
            }
          }
          for (Index const each : smaller) place += each;
        }
        to(place) = key;
      });
}

}  // namespace

std::vector<Key> sorted(Exec const& exec, DeviceVector<Key> keys, DeviceVector<Key>& spare,
                        int most) {
  auto const count = static_cast<Index>(keys.size());
  if (schedule::on_cores) {
    std::sort(keys.data(), keys.data() + count);
  } else {
    if (spare.size() < keys.size())
      spare = DeviceVector<Key>(labelled(exec, "yoke::hough::spare"), count + count / 4);
    DeviceVector<Key> other = Kokkos::subview(spare, std::pair(Index{0}, count));
    for (Index run = 1, ways = 64; run < count; run *= ways, ways = 16) {
      merge_runs(exec, keys, other, run, ways);
      std::swap(keys, other);
    }
  }
  return to_host(
      exec,
      Kokkos::subview(keys, std::pair(Index{0}, most > 0 ? std::min<Index>(most, count) : count)));
}

}  // namespace yoke::hough
