#pragma once

#include "yoke/collision/grid.hpp"

namespace yoke::collision {

template <class Real>
KOKKOS_INLINE_FUNCTION Real image(Real coordinate, Real length) {
  if (!(coordinate < 0 || coordinate >= length)) return coordinate;
  auto const rest = static_cast<Real>(fmod(static_cast<double>(coordinate), double{1} * length));
  Real const inside = rest < 0 ? rest + length : rest;
  return inside >= length ? 0 : inside;
}

template <class Real>
struct Input {
  Box<Real> box;
  DeviceMatrix<Real const> positions;
  DeviceVector<Real const> radii;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Offset<Real> centre(int index) const {
    Offset<Real> const given{positions(index, 0), positions(index, 1)};
    if (!box.periodic) return given;
    return {image(given.x, box.width), image(given.y, box.height)};
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Disc<Real> disc(int index) const {
    Offset<Real> const at = centre(index);
    return {at.x, at.y, radii(index) < 0 ? 0 : radii(index), index};
  }

  // Estimates Cells::common_radius() as the largest sampled radius that is at most twice the least.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Real common_radius() const {
    constexpr int samples = 16;
    Index const size = radii.extent_int(0);
    if (size == 0) return 0;
    auto const sample = [&](int i) { return radii(size * i / samples); };
    Real least = sample(0);
    YOKE_ROLLED
    for (int i = 1; i < samples; ++i) least = sample(i) < least ? sample(i) : least;
    Real common = 0;
    YOKE_ROLLED
    for (int i = 0; i < samples; ++i)
      common = sample(i) > common && sample(i) <= 2 * least ? sample(i) : common;
    return common;
  }
};

// The part of a Grid that differs between CPUs and GPUs.
template <class Real>
class Lister {
 public:
  virtual ~Lister() = default;

  // Sorts the discs into `cells`, by ascending index within each cell.
  virtual void sort(Exec const& exec, Cells<Real> const& cells, Input<Real> const& input) = 0;

  // After each count(), list() may fill `pairs` once, in the order of owned_overlaps() by place.
  virtual Index count(Exec const& exec, Cells<Real> const& cells) = 0;
  virtual void list(Exec const& exec, Cells<Real> const& cells) = 0;

  [[nodiscard]] virtual double work_bytes() const = 0;

  DeviceVector<Pair> pairs;
};

}  // namespace yoke::collision
