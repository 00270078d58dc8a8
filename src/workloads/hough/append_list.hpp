#pragma once

#include "yoke/core/kokkos.hpp"
#include "yoke/core/portable.hpp"

namespace yoke::hough {

// A device list to which kernels append atomically, in no fixed order.
template <class T>
struct AppendList {
  explicit AppendList(Exec const& exec)
      : items(labelled(exec, "yoke::hough::finds"), 1 << 14),
        count(labelled(exec, "yoke::hough::found"), 1) {}

  YOKE_INLINE void add(T const& item) const {
    Index const place = Kokkos::atomic_fetch_add(count.data(), Index{1});
    if (place < static_cast<Index>(items.size())) items(place) = item;
  }

  // Calls search(*this) and returns what it appended. On overflow, grows the list and repeats.
  template <class Search>
  DeviceVector<T> collect(Exec const& exec, Search const& search) {
    for (;;) {
      Kokkos::deep_copy(exec, count, 0);
      search(*this);
      Index const found = to_host(exec, count)[0];
      if (found <= static_cast<Index>(items.size()))
        return Kokkos::subview(items, std::pair(Index{0}, found));
      items = DeviceVector<T>(labelled(exec, "yoke::hough::finds"), found + found / 4);
    }
  }

  DeviceVector<T> items;
  DeviceVector<Index> count;
};

// Sorting these keys in ascending order puts high scores first, and breaks ties by low index.
using Key = std::uint64_t;
YOKE_INLINE Key key_of(std::uint32_t score, Index place) {
  return Key{~score} << 32U | static_cast<Key>(place);
}
inline std::uint32_t score_of(Key key) { return ~static_cast<std::uint32_t>(key >> 32U); }
inline int place_of(Key key) { return static_cast<int>(key & 0x7fffffffU); }

// Sorts keys, which must be unique, and returns the first `most`, or all if `most` is 0. `spare` is
// a work buffer that grows as needed.
std::vector<Key> sorted(Exec const& exec, DeviceVector<Key> keys, DeviceVector<Key>& spare,
                        int most = 0);

}  // namespace yoke::hough
