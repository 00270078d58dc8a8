#pragma once

#include "geometry.hpp"

namespace yoke::model {

// An upright box: a stump, a step or the wall of a pit.
struct Block {
  static constexpr int widest = 4;  // In edges of the ground.

  [[nodiscard]] std::vector<Point> corners() const {
    return {low, {high.x, low.y}, high, {low.x, high.y}};
  }

  Point low, high;
  int edge;  // The one where it starts.
};

// A point of the ground. A GPU gets all that lies there in one load, with no search.
struct alignas(8) Station {
  float height;
  int blocks_before;  // Those that start at an earlier point.
};

// Returns the settings with a share of their bumps and of their obstacles' height.
YOKE_INLINE TerrainSettings eased(TerrainSettings settings, float share) {
  constexpr float least_obstacle = 0.1F;  // As in a deck.
  if (share == 1) return settings;
  settings.roughness *= share;
  settings.obstacle_size = greater(settings.obstacle_size * share, least_obstacle);
  return settings;
}

// One episode's ground: evenly spaced heights, level at first and then a damped random walk, with
// blocks on them. A kernel can call every function but points().
class Terrain {
 public:
  // Blocks start at least four edges apart on average.
  static YOKE_INLINE int most_blocks(TerrainSettings const& settings) {
    return settings.points / 4 + 2;
  }

  // Generates the terrain into room for settings.points stations and most_blocks() blocks.
  // Stretches of ground alternate with obstacles, whose sizes are BipedalWalkerHardcore's. All that
  // lies on the relief, if there is one.
  YOKE_INLINE Terrain(TerrainSettings const& settings, RandomSequence& random, Station* stations,
                      Block* blocks, Span<float const> relief = {})
      : settings_(settings), stations_{stations}, blocks_{blocks} {
    int const kinds = int{settings.stumps} + int{settings.steps} + int{settings.pits};
    double offset = 0;
    double slope = 0;
    for (int stretch_end = settings.level_points; stations_.size < settings.points;) {
      if (stations_.size == stretch_end) {
        if (kinds > 0) add_obstacle(static_cast<int>(random.below(kinds)), random, offset);
        stretch_end = stations_.size + 5 + static_cast<int>(random.below(5));
      } else if (settings.rough) {
        slope = 0.8 * slope + (offset == 0 ? 0 : copysign(0.01, -offset) * settings.roughness);
        if (stations_.size > settings.level_points)
          slope += random.uniform(-1, 1) / 30.0 * settings.roughness;
        offset += slope;
      }
      add_point(offset);
    }
    for (int point = 0, before = 0; blocks_.size > 0 && point < settings.points; ++point) {
      while (before < blocks_.size && blocks_[before].edge < point) ++before;
      stations_[point].blocks_before = before;
    }
    if (relief.size > 0) lay_on(relief);
  }

  // Views a terrain that has been generated.
  YOKE_INLINE Terrain(TerrainSettings const& settings, Station* stations, Span<Block> blocks)
      : settings_(settings), stations_{stations, settings.points}, blocks_(blocks) {}

  [[nodiscard]] YOKE_INLINE Point point(int index) const {
    return {x_of(index), stations_[index].height};
  }

  [[nodiscard]] std::vector<Point> points() const {
    std::vector<Point> all(stations_.size);
    for (int i = 0; i < stations_.size; ++i) all[i] = point(i);
    return all;
  }

  // They run from left to right.
  [[nodiscard]] YOKE_INLINE Span<Block const> blocks() const {
    return {blocks_.data, blocks_.size};
  }

  // Returns how many blocks start before the edge.
  [[nodiscard]] YOKE_INLINE int blocks_before(int edge) const {
    return stations_[edge > 0 ? edge : 0].blocks_before;
  }

  // Returns the first block that may reach as far as the edge.
  [[nodiscard]] YOKE_INLINE int first_block_near(int edge) const {
    return blocks_before(edge - Block::widest);
  }

  // Returns the edge (from point i to point i + 1) under `x`, or the nearest one.
  [[nodiscard]] YOKE_INLINE int edge_at(float x) const {
    return static_cast<int>(math::clamp((x - settings_.start) / settings_.spacing, 0,
                                        static_cast<float>(settings_.points - 2)));
  }

  // Returns the height of the ground, or of a block that stands there.
  [[nodiscard]] YOKE_INLINE float height_at(float x) const {
    int const edge = edge_at(x);
    float const along = math::clamp((x - x_of(edge)) / settings_.spacing, 0, 1);
    float height =
        stations_[edge].height + along * (stations_[edge + 1].height - stations_[edge].height);
    for (int i = first_block_near(edge); i < blocks_.size && blocks_[i].low.x <= x; ++i) {
      if (x <= blocks_[i].high.x) height = greater(height, blocks_[i].high.y);
    }
    return height;
  }

  // Casts ray_at(i) from `origin`, above the ground, and writes the share of each ray that lies
  // before its first hit, or 1. No ray is longer than `range`.
  //
  // Seen from above a height field, a shallower ray hits further on. So one walk along the ground
  // serves a whole fan, at a twentieth of the cost of asking Box2D's tree for each ray.
  template <class RayAt, class Floats>
  YOKE_INLINE void scan(Point origin, RayAt const& ray_at, int count, float range,
                        Floats fraction) const {
    int const first = edge_at(origin.x - range);
    int const last = edge_at(origin.x + range);
    int const home = edge_at(origin.x);
    int edge = home;
    Point ray = {};
    float leftmost = 0;
    float rightmost = 0;
    for (int i = 0; i < count; ++i) {
      Point const previous = ray;
      ray = ray_at(i);
      leftmost = lesser(leftmost, ray.x);
      rightmost = greater(rightmost, ray.x);
      if (previous.x < 0 || ray.x < 0 || cross(previous, ray) < 0) edge = home;
      if (ray.x >= 0) {
        while (edge <= last && cross(ray, point(edge + 1) - origin) < 0) ++edge;
      } else {
        while (edge >= first && cross(ray, point(edge) - origin) > 0) --edge;
      }
      fraction[i] = 1;
      if (edge < first || edge > last) continue;
      Point const near = point(edge) - origin;
      Point const along = point(edge + 1) - origin - near;
      float const hit = cross(near, along) / cross(ray, along);
      if (hit >= 0) fraction[i] = lesser(hit, 1);
    }
    if (blocks_.size == 0) return;
    // Finding the first that matters is a loop of its own, so that a GPU's lanes then cast
    // together.
    int next = first_block_near(edge_at(origin.x + leftmost));
    int const end = blocks_before(last + 1);
    while (next < end && blocks_[next].high.x - origin.x < leftmost) ++next;
    for (; next < end; ++next) {
      Block const block = blocks_[next];
      if (block.low.x - origin.x > rightmost) return;
      for (int i = 0; i < count; ++i)
        fraction[i] = lesser(fraction[i], share_before(block, origin, ray_at(i)));
    }
  }

 private:
  static YOKE_INLINE float share_before(Block const& block, Point origin, Point ray) {
    float enters = 0;
    float leaves = 1;
    auto const clip = [&](float low, float high, float along) {
      if (along == 0) return low <= 0 && high >= 0;
      enters = greater(enters, lesser(low / along, high / along));
      leaves = lesser(leaves, greater(low / along, high / along));
      return enters <= leaves;
    };
    Point const low = block.low - origin;
    Point const high = block.high - origin;
    return clip(low.x, high.x, ray.x) && clip(low.y, high.y, ray.y) ? enters : 1;
  }

  [[nodiscard]] YOKE_INLINE float x_of(int index) const {
    return settings_.start + static_cast<float>(index) * settings_.spacing;
  }

  // A block stays upright, and lengthens so that it is flush with the ground at both ends.
  YOKE_INLINE void lay_on(Span<float const> relief) {
    for (int point = 0; point < stations_.size; ++point) stations_[point].height += relief[point];
    for (Block& block : blocks_) {
      float low = relief[block.edge];
      float high = low;
      for (int point = block.edge + 1;
           point < stations_.size && x_of(point) < block.high.x + settings_.spacing / 2; ++point) {
        low = lesser(low, relief[point]);
        high = greater(high, relief[point]);
      }
      block.low.y += low;
      block.high.y += high;
    }
  }

  // These two drop whatever lies past the end of the ground.
  YOKE_INLINE void add_point(double offset) {
    if (stations_.size < settings_.points)
      stations_[stations_.size++] = {static_cast<float>(settings_.level + offset), 0};
  }

  YOKE_INLINE void add_block(int edges_ahead, int edges_wide, double bottom, double top) {
    int const edge = stations_.size + edges_ahead;
    if (edge > settings_.points - 2) return;
    float const right = x_of(edge) + static_cast<float>(edges_wide) * settings_.spacing;
    blocks_[blocks_.size++] = {{x_of(edge), static_cast<float>(settings_.level + bottom)},
                               {right, static_cast<float>(settings_.level + top)},
                               edge};
  }

  // `kind` counts the kinds in use. `offset` is the height over the level, which steps change.
  YOKE_INLINE void add_obstacle(int kind, RandomSequence& random, double& offset) {
    double const unit = settings_.spacing * settings_.obstacle_size;
    if (settings_.stumps && kind == 0) {
      int const size = 1 + static_cast<int>(random.below(2));
      add_block(0, size, offset, offset + size * unit);
      for (int i = 0; i < size; ++i) add_point(offset);
    } else if (settings_.steps && kind == int{settings_.stumps}) {
      int const sign = random.below(2) == 0 ? 1 : -1;
      int const steps = 3 + static_cast<int>(random.below(2));
      double const rise = sign * unit;
      double const foot = offset;
      for (int step = 0; step < steps; ++step) {
        double const top = foot + step * rise;
        add_block(step * Block::widest, Block::widest, top - unit, top);
      }
      add_point(foot);
      for (int i = 1; i < steps * Block::widest; ++i)  // The blocks lie on a ramp.
        add_point(offset = foot + (i - sign) * rise / Block::widest);
    } else {
      int const width = 3 + static_cast<int>(random.below(2));
      double const floor = offset - 4 * unit;
      add_block(0, 1, floor, offset);
      add_block(width, 1, floor, offset);
      add_point(offset);
      for (int i = 0; i < width; ++i) add_point(floor);
      add_point(offset);
    }
  }

  TerrainSettings settings_;
  Span<Station> stations_;
  Span<Block> blocks_;
};

// A terrain that owns its arrays. It cannot be copied, because the view would stay behind.
struct HostTerrain {
  HostTerrain(TerrainSettings const& settings, RandomSequence& random,
              Span<float const> relief = {})
      : stations(settings.points),
        blocks(Terrain::most_blocks(settings)),
        view(settings, random, stations.data(), blocks.data(), relief) {}
  HostTerrain(HostTerrain const&) = delete;

  std::vector<Station> stations;
  std::vector<Block> blocks;
  Terrain view;
};

}  // namespace yoke::model
