#pragma once

#include "lanes.hpp"
#include "manifold.hpp"

// Finds each body's contact points, carries their impulses over, and tells the contact sensors.
namespace yoke::engines::batched {

YOKE_INLINE std::uint64_t with_bit(std::uint64_t bits, int place, bool is_set) {
  std::uint64_t const bit = std::uint64_t{1} << place;
  return is_set ? bits | bit : bits & ~bit;
}

// Clears the highest set bit, and returns its place.
YOKE_INLINE int take_highest(std::uint64_t& bits) {
  int const place = math::highest_bit(bits);
  bits = with_bit(bits, place, false);
  return place;
}

// The pieces of ground that may lie within some bounds, from right to left. A sensor of the last
// event needs that order: of two events in one step, Box2D reports the older contact's last, and
// the older edge is the one that a walker leaves behind.
class NearbyGround {
 public:
  template <class Lane>
  YOKE_INLINE NearbyGround(Lane const& lane, Bounds const& bounds)
      : terrain_(lane.terrain()), bounds_(bounds) {
    Engine const& engine = lane.engine;
    model::TerrainSettings const& ground = engine.model.terrain;
    // Terrain::edge_at() divides, which is slow on a GPU.
    auto const edge_at = [&](float x) {
      return static_cast<int>(clamp((x - ground.start) * engine.edges_per_metre, 0.0F,
                                    static_cast<float>(ground.points - 2)));
    };
    first_ = edge_at(bounds.low.x);
    edge_ = edge_at(bounds.high.x);
    first_block_ = terrain_.first_block_near(first_);
    block_ = terrain_.blocks_before(edge_ + 1) - 1;
    left_ = vec_of(terrain_.point(edge_ + 1));
  }

  // Moves on to the next piece, and returns false if there is none. It passes over an edge if the
  // hull's core is more than `clearance` above its line.
  YOKE_INLINE bool next(Hull const& hull, Frame<float> const& frame, float clearance) {
    for (;;) {
      int const start = block_ >= first_block_ ? terrain_.blocks()[block_].edge : -1;
      if (start >= 0 && (edge_ < first_ || start >= edge_)) {
        model::Block const& block = terrain_.blocks()[block_--];
        from_ = vec_of(block.low);
        to_ = vec_of(block.high);
        piece = 2 * start + 1;
        if (bounds_.meets({from_, to_})) return is_near = true;
        continue;
      }
      if (edge_ < first_) return false;
      to_ = left_;
      from_ = left_ = vec_of(terrain_.point(edge_));
      piece = 2 * edge_--;
      if (bounds_.low.y > at_least(from_.y, to_.y) || bounds_.high.y < at_most(from_.y, to_.y))
        continue;
      Vec2 const up = left_of(to_ - from_);
      float const height =
          dot(up, frame.centre - from_) + hull.lowest(unrotated(up, frame.heading));
      float const signed_square = height * magnitude(height);
      float const reach = hull.radius + skin;
      is_near = is_near || signed_square <= 1.01F * reach * reach * dot(up, up);
      if (signed_square <= clearance * clearance * dot(up, up)) return true;
    }
  }

  [[nodiscard]] YOKE_INLINE Slab slab() const {
    Vec2 const half = 0.5F * (to_ - from_);
    if (piece % 2 == 1) return {from_ + half, {1, 0}, half, 4};
    float const length = root(dot(half, half));
    return {from_ + half, (1 / length) * half, {length, 0}, 2};
  }

  int piece = 0;         // Edges are even, and blocks odd.
  bool is_near = false;  // Whether the hull may touch any piece so far.

 private:
  model::Terrain terrain_;
  Bounds bounds_;
  int first_, edge_, first_block_, block_;
  Vec2 left_, from_ = {}, to_ = {};
};

// Calls use(number, wall) for each wall that the body may meet within the bounds, the last first.
template <class Lane, class Use>
YOKE_INLINE void for_walls(Lane const& lane, int body, Bounds const& bounds, Use const& use) {
  if constexpr (!Lane::is_plain) {
    for (auto left = lane.engine.walls[body]; left != 0;) {
      int const number = take_highest(left);
      Obstacle const wall = {lane.hull(number), frame_of(lane, number)};
      if (bounds.meets(bounds_of(wall.hull, wall.frame))) use(number, wall);
    }
  }
}

// Replaces one body's contact points of one kind. Partners must come in falling order.
template <class Lane, class Kind>
class PointWriter {
 public:
  YOKE_INLINE PointWriter(Lane const& lane, ContactTables<Kind> const& tables, int body)
      : lane_(lane),
        tables_(tables),
        body_(body),
        first_(tables.firsts[body]),
        old_count_(lane.load(tables.counts, body).value) {
    YOKE_ROLLED
    for (int i = 0; i < old_count_; ++i) {
      auto const old = lane.load(tables.points, first_ + i);
      lane.store(lane.engine.warm_starts, i, WarmStart{old.impulse, old.key});
    }
  }

  // `to_partner` takes the body's frame to the partner's. `point` brings the materials.
  YOKE_INLINE void add(int partner, Manifold const& manifold, Frame<float> const& to_partner,
                       float own_radius, float their_radius, ContactPoint<float> point) {
    if (!manifold.touches[0] && !manifold.touches[1]) return;
    ContactImpulse<float> impulses[2] = {};
    if (!take_over(partner, manifold.feature, impulses)) note(partner, true);
    Separation const& line = manifold.line;
    point.on_body = line.on_body ? 1 : 0;
    point.normal = line.on_body ? line.normal : rotated(line.normal, to_partner.heading);
    point.offset = line.offset + (own_radius + their_radius) +
                   (line.on_body ? 0 : dot(point.normal, to_partner.centre));
    point.radius = line.on_body ? their_radius : own_radius;
    YOKE_UNROLLED
    for (int i = 0; i < 2; ++i) {
      if (!manifold.touches[i]) continue;
      if (first_ + count_ == tables_.firsts[body_ + 1]) {
        lane_.episode.is_broken = true;
        return;
      }
      point.impulse = impulses[i];
      point.key = (partner << Manifold::feature_bits) + manifold.feature + i;
      point.point = line.on_body ? to_partner.to_world(manifold.points[i]) : manifold.points[i];
      lane_.store(tables_.points, first_ + count_++, point);
    }
  }

  // Returns the number of points.
  YOKE_INLINE int finish() {
    ContactImpulse<float> unused[2];
    take_over(-1, 0, unused);
    lane_.store(tables_.counts, body_, count_);
    return count_;
  }

 private:
  // Ends the old contacts that come before the partner's, and returns whether it had one.
  YOKE_INLINE bool take_over(int partner, int feature, ContactImpulse<float>* impulses) {
    int previous = -2;
    YOKE_ROLLED
    for (; old_ < old_count_; ++old_) {
      WarmStart const old = lane_.load(lane_.engine.warm_starts, old_);
      int const old_partner = old.key >> Manifold::feature_bits;
      if (old_partner < partner) break;
      if (old_partner > partner && old_partner != previous) note(old_partner, false);
      previous = old_partner;
      int const end = old.key - partner * (1 << Manifold::feature_bits) - feature;
      if (old_partner == partner && end == 0) impulses[0] = old.impulse;
      if (old_partner == partner && end == 1) impulses[1] = old.impulse;
    }
    return previous == partner;
  }

  YOKE_INLINE void note(int partner, bool begins) const {
    Engine const& engine = lane_.engine;
    if (Kind::value == 1) partner = Lane::is_plain ? -1 : partner - engine.first_wall_piece();
    for_contact_sensors(engine.model, body_, partner, [&](int sensor) {
      model::Contacts contacts = lane_.load(engine.senses, sensor);
      contacts.note(begins);
      lane_.store(engine.senses, sensor, contacts);
    });
  }

  Lane const& lane_;
  ContactTables<Kind> const& tables_;
  int body_, first_, old_count_;
  int old_ = 0, count_ = 0;
};

template <class Lane>
YOKE_INLINE ContactPoint<float> material_of(Lane const& lane, Hull const& hull, Hull const& other) {
  ContactPoint<float> material = {};
  material.friction = lane.episode.friction_factor * other.grip * hull.grip;
  material.restitution = at_least(hull.restitution, other.restitution);
  return material;
}

// Returns the number of the body's points with the terrain and the walls.
template <class Lane>
YOKE_INLINE int collide_with_ground(Lane const& lane, int body) {
  Engine const& engine = lane.engine;
  Hull const& hull = lane.hull(body);
  Frame<float> const frame = frame_of(lane, body);
  PointWriter<Lane, Grounded> points(lane, engine.ground, body);
  Bounds const bounds = bounds_of(hull, frame);
  for_walls(lane, body, bounds, [&](int number, Obstacle const& wall) YOKE_INLINED {
    points.add(engine.first_wall_piece() + number, manifold_of(hull, wall.seen_from(frame)), frame,
               hull.radius, wall.radius, material_of(lane, hull, wall.hull));
  });
  for (NearbyGround ground(lane, bounds); ground.next(hull, frame, hull.radius + skin);) {
    ContactPoint<float> material = {};
    material.friction = lane.episode.friction_factor * engine.ground_grip * hull.grip;
    material.restitution = hull.restitution;
    points.add(ground.piece, manifold_of(hull, ground.slab().seen_from(frame)), frame, hull.radius,
               skin, material);
  }
  int const count = points.finish();
  lane.episode.touching = with_bit(lane.episode.touching, body, count > 0);
  return count;
}

// Sweep and prune (Baraff, 1992). The order hardly changes in a step, so insertion sorts it fast.
template <class Lane>
YOKE_INLINE void find_overlaps(Lane const& lane) {
  Engine const& engine = lane.engine;
  int const bodies = engine.model.bodies.size;
  auto const body_at = [&](int place) { return lane.load(engine.left_to_right, place); };
  auto const bounds_at = [&](int place) { return lane.load(engine.bounds, body_at(place)); };
  for (int sorted = 0; sorted < bodies; ++sorted) {
    int const body = body_at(sorted);
    Bounds const bounds = bounds_of(lane.hull(body), frame_of(lane, body));
    lane.store(engine.bounds, body, bounds);
    lane.store(engine.overlaps, body, std::uint64_t{0});
    int place = sorted;
    for (; place > 0 && bounds_at(place - 1).low.x > bounds.low.x; --place)
      lane.store(engine.left_to_right, place, body_at(place - 1));
    lane.store(engine.left_to_right, place, body);
  }
  for (int left = 0; left < bodies; ++left) {
    Bounds const bounds = bounds_at(left);
    for (int right = left + 1; right < bodies && bounds_at(right).low.x <= bounds.high.x; ++right) {
      if (!bounds.meets(bounds_at(right))) continue;
      int const earlier = body_at(left) < body_at(right) ? body_at(left) : body_at(right);
      int const later = body_at(left) + body_at(right) - earlier;
      lane.store(engine.overlaps, later,
                 lane.load(engine.overlaps, later) | std::uint64_t{1} << earlier);
    }
  }
}

template <class Lane>
YOKE_INLINE void collide_bodies(Lane const& lane) {
  Engine const& engine = lane.engine;
  find_overlaps(lane);
  for (int body = 1; body < engine.model.bodies.size; ++body) {
    Hull const& hull = lane.hull(body);
    Frame<float> const frame = frame_of(lane, body);
    PointWriter<Lane, Paired> points(lane, engine.pairs, body);
    for (auto left = lane.load(engine.overlaps, body) & engine.partners[body]; left != 0;) {
      int const partner = take_highest(left);
      Hull const& other = lane.hull(partner);
      Frame<float> const theirs = frame_of(lane, partner);
      points.add(partner, manifold_of(hull, Obstacle{other, theirs}.seen_from(frame)),
                 {theirs.to_local(frame.centre), unrotated(frame.heading, theirs.heading)},
                 hull.radius, other.radius, material_of(lane, hull, other));
    }
    points.finish();
  }
}

}  // namespace yoke::engines::batched
