#pragma once

#include <vector>

#include "yoke/physics/creature.hpp"

namespace yoke::physics {

// Heights at even spacing, level at first and then a damped random walk, with upright blocks for
// the stumps, the steps and the walls of pits.
class Terrain {
 public:
  struct Block {
    [[nodiscard]] std::vector<Point> corners() const {
      return {low, {high.x, low.y}, high, {low.x, high.y}};
    }

    Point low, high;
    int edge;  // The one where it starts.
  };

  static constexpr int widest_block = 4;  // Edges.

  // `settings` must outlive the terrain.
  Terrain(TerrainSettings const& settings, RandomSequence& random);

  [[nodiscard]] Point point(int index) const { return {x_of(index), height_[index]}; }
  [[nodiscard]] std::vector<Point> points() const;

  // From left to right.
  [[nodiscard]] std::vector<Block> const& blocks() const { return blocks_; }

  // The edge (from point i to point i + 1) under `x`, or the nearest one.
  [[nodiscard]] int edge_at(float x) const {
    return static_cast<int>(math::clamp((x - settings_.start) / settings_.spacing, 0,
                                        static_cast<float>(settings_.points - 2)));
  }

  // Of the ground or a block.
  [[nodiscard]] float height_at(float x) const;

  // For each ray from `origin`, above the ground: the share of it before the nearest hit, or 1.
  // No ray is longer than `range`.
  void scan(Point origin, Point const* rays, int count, float range, float* fraction) const;

 private:
  [[nodiscard]] float x_of(int index) const {
    return settings_.start + static_cast<float>(index) * settings_.spacing;
  }

  // Each adds its heights, starting at `offset` from the level, which it may change.
  void add_stump(RandomSequence& random, double& offset);
  void add_steps(RandomSequence& random, double& offset);
  void add_pit(RandomSequence& random, double& offset);

  void add_point(double offset);
  void add_block(int edges_ahead, float edges_wide, double bottom, double top);
  [[nodiscard]] double obstacle_unit() const { return settings_.spacing * settings_.obstacle_size; }

  [[nodiscard]] std::vector<Block>::const_iterator first_block_near(int edge) const;

  TerrainSettings const& settings_;
  std::vector<float> height_;
  std::vector<Block> blocks_;
};

// A ray sensor's rays, as they lie where it does not turn.
std::vector<Point> rays_of(Sensor const& sensor);

}  // namespace yoke::physics
