#pragma once

#include <memory>

#include "yoke/collision/detail/overlaps.hpp"

namespace yoke::collision {

// Two indices into the caller's discs, the lower first. pair_of() puts them in that order.
struct alignas(8) Pair {
  int first, second;
};

YOKE_INLINE Pair pair_of(int one, int other) {
  return {one < other ? one : other, one < other ? other : one};
}

template <class Real>
class Lister;

// Finds the pairs of discs whose centres are nearer than the sum of their radii. No pair is missed,
// whatever the radii. The time grows with the square of the number of discs in a cell.
template <class Real>
class Grid {
 public:
  static constexpr int max_discs = 1'000'000'000;

  // Allocates for `capacity` discs. `gpu_kernels` runs the GPU's kernels on the host too, slowly,
  // for tests. Throws std::invalid_argument for a box or capacity that Cells refuses.
  Grid(Exec const& exec, Box<Real> box, int capacity, bool gpu_kernels = false);

  // Sorts the discs into cells, asynchronously. A periodic box wraps centres that lie outside. A
  // negative radius counts as 0, and a disc with a NaN overlaps nothing. Throws
  // std::invalid_argument if the views do not match, and std::length_error beyond the capacity.
  void build(Exec const& exec, DeviceMatrix<Real const> const& positions /* (disc, x or y) */,
             DeviceVector<Real const> const& radii);

  // Calls visit(pair, offset from its first disc to its second) on the device, once for each pair
  // of the last build(), in any order. It is asynchronous.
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

  // Lists the last build()'s pairs, in the same order on every backend. The view is valid once
  // `exec` has finished, until the next call. Throws std::length_error for 2^31 pairs or more.
  DeviceVector<Pair const> pairs(Exec const& exec);

  // The sorted discs, for the caller's own searches, and the memory in use.
  [[nodiscard]] Cells<Real> const& cells() const { return cells_; }
  [[nodiscard]] double bytes() const;

 private:
  Cells<Real> cells_;
  bool gpu_kernels_;
  std::shared_ptr<Lister<Real>> lister_;
};

}  // namespace yoke::collision
