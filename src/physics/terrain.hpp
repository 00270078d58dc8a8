#pragma once

#include <array>

#include "yoke/physics/task.hpp"

namespace yoke::physics {

// The walker's ground: heights at even spacing, level at first and then a damped random walk.
class Terrain {
 public:
  static constexpr int points = 200;
  static constexpr float spacing = 14.0F / 30;  // m
  static constexpr float level = 10.0F / 3;     // m

  static constexpr int rays = 10;
  static constexpr float ray_spacing = 0.15F;    // rad, from straight down towards +x
  static constexpr float ray_range = 16.0F / 3;  // m

  explicit Terrain(RandomSequence& random);

  [[nodiscard]] Point point(int index) const {
    return {static_cast<float>(index) * spacing, height_[index]};
  }

  // The edge (from point i to point i + 1) under `x`, or the nearest one.
  static int edge_at(float x);

  // For each ray from `origin`, above the ground: the distance to the nearest hit over the range,
  // or 1.
  void scan(Point origin, float* fraction) const;

 private:
  std::array<float, points> height_{};
};

}  // namespace yoke::physics
