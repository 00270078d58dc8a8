#pragma once

#include <memory>

#include "yoke/collision/detail/overlaps.hpp"

namespace yoke::collision {

// Indices of the caller's discs, the lower first.
struct alignas(8) Pair {
  int first, second;
};

YOKE_INLINE Pair pair_of(int one, int other) {
  return {one < other ? one : other, one < other ? other : one};
}

template <class Real>
class Lister;

// Finds the pairs of discs whose centres are nearer than the sum of their radii. None is dropped,
// whatever the radii. The time grows with the square of the discs that share a cell.
template <class Real>
class Grid {
 public:
  static constexpr int max_discs = 1'000'000'000;

  // `gpu_kernels` runs those on a host too, slowly, so that they can be tested.
  Grid(Exec const& exec, Box<Real> box, int capacity, bool gpu_kernels = false);

  // Up to `capacity` discs. A periodic box takes centres from outside too, as their images. A
  // radius below 0 counts as 0, and a disc with a NaN meets none. It does not wait.
  void build(Exec const& exec, DeviceMatrix<Real const> const& positions /* (disc, x or y) */,
             DeviceVector<Real const> const& radii);

  // Calls visit(pair, the offset from its first to its second) on the device, once for each pair
  // and in any order. It does not wait.
  template <class Visit>
  void for_each_pair(Exec const& exec, Visit const& visit) const {
    Cells<Real> const cells = cells_;
    for_each_overlap(
        exec, cells,
        KOKKOS_LAMBDA(int place, int other_place, Offset<Real> offset) {
          int const own = cells[place].index;
          int const other = cells[other_place].index;
          visit(pair_of(own, other), own < other ? offset : Offset<Real>{-offset.x, -offset.y});
        },
        gpu_kernels_);
  }

  // In the same order on every backend, once `exec` has finished. The next call overwrites them.
  // Throws std::length_error from 2^31 pairs on.
  DeviceVector<Pair const> pairs(Exec const& exec);

  [[nodiscard]] Cells<Real> const& cells() const { return cells_; }
  [[nodiscard]] double bytes() const;

 private:
  Cells<Real> cells_;
  bool gpu_kernels_;
  std::shared_ptr<Lister<Real>> lister_;
};

}  // namespace yoke::collision
