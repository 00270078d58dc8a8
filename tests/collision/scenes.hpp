#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "yoke/collision/grid.hpp"

namespace yoke::collision {

using Pairs = std::vector<std::pair<int, int>>;

template <class Real>
struct Scene {
  Box<Real> box;
  std::vector<Real> positions = {};
  std::vector<Real> radii = {};

  void add(double x, double y, double radius) {
    positions.insert(positions.end(), {static_cast<Real>(x), static_cast<Real>(y)});
    radii.push_back(static_cast<Real>(radius));
  }

  [[nodiscard]] int size() const { return static_cast<int>(radii.size()); }

  [[nodiscard]] Pairs brute_force() const {
    using Square = typename Offset<Real>::Square;
    auto const apart = [&](int first, int second, int axis, Real length) -> Square {
      Real const direct = std::abs(positions[2 * second + axis] - positions[2 * first + axis]);
      return box.periodic ? std::min<Real>(direct, length - direct) : direct;
    };
    Pairs pairs;
    for (int first = 0; first < size(); ++first) {
      for (int second = first + 1; second < size(); ++second) {
        Square const x = apart(first, second, 0, box.width);
        Square const y = apart(first, second, 1, box.height);
        Square const reach = radii[first] + radii[second];
        if (x * x + y * y < reach * reach) pairs.emplace_back(first, second);
      }
    }
    return pairs;
  }
};

template <class Real>
struct DeviceScene {
  DeviceScene(Exec const& exec, Scene<Real> const& scene)
      : positions(labelled(exec, "yoke::test::positions"), scene.size(), 2),
        radii(copied(exec, "yoke::test::radii", scene.radii)) {
    to_device(exec, positions, scene.positions);
  }

  DeviceMatrix<Real> positions;
  DeviceVector<Real> radii;
};

// Equal discs in no order, whose areas add up to `cover` of the box. The peers make the same.
template <class Real>
Scene<Real> scattered(int discs, double cover) {
  constexpr double side = 1024;
  auto const coordinate = [](std::uint32_t mixed) {
    for (int round = 0; round < 3; ++round) mixed = (mixed ^ (mixed >> 15U)) * 0x9E3779B1U;
    return (mixed >> 8U) * 0x1p-24 * side;
  };
  Scene<Real> scene{{side, side}};
  for (int i = 0; i < discs; ++i)
    scene.add(coordinate(2 * i), coordinate(2 * i + 1), side * std::sqrt(cover / M_PI / discs));
  return scene;
}

}  // namespace yoke::collision
