#pragma once

#include "yoke/collision/cells.hpp"

namespace yoke::collision {

// Indices of the caller's discs, the lower first.
struct alignas(8) Pair {
  int first, second;
};

// Finds the pairs of discs whose centres are nearer than the sum of their radii. None is dropped,
// whatever the radii. The time grows with the square of the discs that share a cell.
template <class Real>
class Grid {
 public:
  static constexpr int max_discs = 1'000'000'000;

  Grid(Exec const& exec, Box<Real> box, int capacity);

  // Up to `capacity` discs. A periodic box takes centres from outside too, as their images. A
  // radius below 0 counts as 0, and a disc with a NaN meets none. It does not wait.
  void build(Exec const& exec, DeviceMatrix<Real const> const& positions /* (disc, x or y) */,
             DeviceVector<Real const> const& radii);

  // Calls visit(pair, the offset from its first to its second) on the device, once for each pair
  // and in any order. It does not wait.
  template <class Visit>
  void for_each_pair(Exec const& exec, Visit const& visit) const {
    Cells<Real> const cells = cells_;
    Kokkos::parallel_for(
        "yoke::collision::for_each_pair", by_argument(Range(exec, 0, size_)),
        KOKKOS_LAMBDA(Index place) {
          int const own = cells[place].index;
          cells.smaller_overlaps(place, [&](int, Disc<Real> const& disc, Offset<Real> offset) {
            bool const rising = own < disc.index;
            visit(rising ? Pair{own, disc.index} : Pair{disc.index, own},
                  rising ? offset : Offset<Real>{-offset.x, -offset.y});
          });
        });
  }

  // In the same order on every backend, once `exec` has finished. The next call overwrites them.
  // Throws std::length_error from 2^31 pairs on.
  DeviceVector<Pair const> pairs(Exec const& exec);

  [[nodiscard]] Cells<Real> const& cells() const { return cells_; }
  [[nodiscard]] double bytes() const {
    return cells_.bytes() + found_.bytes() + bytes_of(spare_, order_, pairs_);
  }

 private:
  Cells<Real> cells_;
  DeviceVector<int> spare_;  // Each disc's rank during a build, and then its first partner.
  DeviceVector<int> order_;
  Bins found_;
  DeviceVector<Pair> pairs_;
  int size_ = 0;
};

}  // namespace yoke::collision
