#pragma once

#include "collision.hpp"
#include "contacts.hpp"
#include "rows.hpp"

// Keeps bodies from passing into the ground or a wall between two steps. A body goes back to its
// time of impact, meets the ground there without its joints, and moves on for the rest of the step
// (Catto, "Continuous Collision", GDC 2013). The jolt that this gives a leg is part of the task.
namespace yoke::engines::batched {

constexpr float impact_depth = 3 * slop;  // The overlap of the skins that counts as an impact.
constexpr float impact_tolerance = slop / 4;

// Slows a body to 2 m and a quarter turn in `seconds`.
template <class Real>
YOKE_INLINE Motion<Real> within_speed_limit(Motion<Real> velocity, float seconds) {
  constexpr float longest_move = 2;
  constexpr float longest_turn = 1.57079633F;
  Real const squared = dot(velocity.linear, velocity.linear) * (seconds * seconds);
  Real const turn = magnitude(velocity.angular) * seconds;
  Mask<Real> const too_far = squared > longest_move * longest_move;
  Mask<Real> const turns_too_far = turn > longest_turn;
  if (!any(too_far || turns_too_far)) return velocity;
  return {select(too_far, (longest_move / root(squared)) * velocity.linear, velocity.linear),
          turns_too_far ? longest_turn / turn * velocity.angular : velocity.angular};
}

// A body's straight way from one pose to another, in the time from 0 to 1.
struct Sweep {
  template <class Lane>
  YOKE_INLINE Sweep(Lane const& lane, int body) : from(lane.load(lane.engine.earlier_poses, body)) {
    Motion<float> const to = lane.load(lane.engine.poses, body);
    change = {to.linear - from.linear, to.angular - from.angular};
    first = {from.linear, lane.load(lane.engine.earlier_headings, body)};
    last = {to.linear, lane.load(lane.engine.headings, body)};
  }

  [[nodiscard]] YOKE_INLINE Motion<float> at(float time) const {
    return advanced(from, time, change);
  }

  Motion<float> from, change;
  Frame<float> first, last;
};

// Returns how near a core is to the ground's at an impact.
YOKE_INLINE float impact_distance(Hull const& hull, float ground_radius = skin) {
  return at_least(hull.radius + ground_radius - impact_depth, slop);
}

// Returns the time of impact, or `before` if there is none before that. It follows one separating
// line at a time, to where the other shape reaches it.
template <class Piece>
YOKE_INLINE float time_of_impact(Hull const& hull, Sweep const& sweep, Piece const& piece,
                                 float before) {
  constexpr int most_lines = 4;
  constexpr int most_guesses = 12;
  float const target = impact_distance(hull, piece.radius);
  float time = 0;
  Frame<float> frame = sweep.first;
  YOKE_ROLLED
  for (int lines = 0; lines < most_lines && time < before; ++lines) {
    Separation const line = separation_of(hull, piece.seen_from(frame));
    if (line.distance <= 0) return before;  // The cores overlap already.
    if (line.distance < target + impact_tolerance) return time;
    // The line stays with its owner.
    Vec2 const in_world = rotated(line.normal, frame.heading);
    Vec2 const origin = frame.centre;
    auto const clearance = [&](Frame<float> const& then) {
      float const lowest = line.on_body ? piece.seen_from(then).lowest(line.normal)
                                        : hull.lowest(unrotated(in_world, then.heading)) +
                                              dot(in_world, then.centre - origin);
      return lowest - line.offset - target;
    };
    float early = time;
    float late = 1;
    float clear_early = line.distance - target;
    float clear_late = clearance(sweep.last);
    if (clear_late > -impact_tolerance) return before;
    YOKE_ROLLED
    for (int guess = 0; guess < most_guesses; ++guess) {  // False position, with some bisection.
      time = mad(guess % 3 == 2 ? 0.5F : clear_early / (clear_early - clear_late), late - early,
                 early);
      frame = frame_of(sweep.at(time));
      float const clear = clearance(frame);
      if (magnitude(clear) < impact_tolerance) break;
      early = clear > 0 ? time : early;
      clear_early = clear > 0 ? clear : clear_early;
      late = clear > 0 ? late : time;
      clear_late = clear > 0 ? clear_late : clear;
    }
  }
  return at_most(time, before);
}

YOKE_INLINE Bounds bounds_of(Hull const& hull, Sweep const& sweep) {
  return bounds_of(hull, sweep.first).joined(bounds_of(hull, sweep.last));
}

// Returns the time of the body's first impact, or 1.
template <class Lane>
YOKE_INLINE float first_impact(Lane const& lane, int body) {
  Hull const& hull = lane.hull(body);
  Sweep const sweep(lane, body);
  float time = 1;
  Bounds const bounds = bounds_of(hull, sweep);
  for_walls(lane, body, bounds, [&](int /*number*/, Obstacle const& wall) YOKE_INLINED {
    time = time_of_impact(hull, sweep, wall, time);
  });
  NearbyGround ground(lane, bounds);
  while (ground.next(hull, sweep.last, impact_distance(hull)))
    time = time_of_impact(hull, sweep, ground.slab(), time);
  return time;
}

// Notes the bodies that are near the ground, and returns those that may have hit it.
template <class Lane>
YOKE_INLINE std::uint64_t survey_ground(Lane const& lane) {
  std::uint64_t near = 0;
  std::uint64_t suspects = 0;
  for (int body = 0; body < lane.engine.model.bodies.size; ++body) {
    if (!moves(lane, body)) continue;
    Hull const& hull = lane.hull(body);
    Sweep const sweep(lane, body);
    Bounds const bounds = bounds_of(hull, sweep);
    bool at_wall = false;
    for_walls(lane, body, bounds,
              [&](int /*number*/, Obstacle const& /*wall*/) { at_wall = true; });
    NearbyGround ground(lane, bounds);
    suspects =
        with_bit(suspects, body, at_wall || ground.next(hull, sweep.last, impact_distance(hull)));
    near = with_bit(near, body, at_wall || ground.is_near);
  }
  lane.episode.near = near;
  return suspects;
}

template <class View>
YOKE_INLINE void set_pose(View const& view, int body, Motion<typename View::Real> const& pose) {
  view.store(view.engine.poses, body, pose);
  view.store(view.engine.headings, body, heading_of(pose.angular));
}

// Lifts the body, which is at its impact, out of the ground, and stops it moving further in.
template <class Lane>
YOKE_INLINE void meet_ground(Lane const& lane, int body) {
  constexpr int most_lifts = 20;
  constexpr int most_sweeps = 8;
  constexpr int held = 2;
  Engine const& engine = lane.engine;
  auto const overlaps = rows_of<held>(
      lane, engine.ground.rows, write_rows<Solving::poses>(lane, engine.ground, body, body + 1));
  float deepest = -INFINITY;
  YOKE_ROLLED
  for (int i = 0; i < most_lifts && deepest < -1.5F * slop; ++i) {
    deepest = 0;
    overlaps.read(
        [&](auto const& row) { deepest = at_most(push_apart(lane, row, 0.75F), deepest); });
  }
  set_pose(lane, body, lane.load(engine.poses, body));

  auto rows = rows_of<held>(lane, engine.ground.rows,
                            write_rows<Solving::velocities>(lane, engine.ground, body, body + 1));
  rows.update([](auto& row) { row.impulse = {}; });  // The step has applied those already.
  YOKE_ROLLED
  for (int i = 0; i < most_sweeps && i < engine.model.world.velocity_iterations; ++i)
    rows.update([&](auto& row) { relax(lane, row, 1); });
}

// Redoes the step of each of the suspects that has hit the ground. It is one flat loop, so that a
// GPU's lanes handle their impacts together, whichever bodies have them.
template <class Lane>
YOKE_INLINE void resolve_impacts(Lane const& lane, std::uint64_t suspects) {
  constexpr int most_impacts = 8;  // After so many in a step, a body stays where it is.
  Engine const& engine = lane.engine;
  int body = 0;
  int impacts = 0;  // Of that body, while it may have more.
  float seconds = 0;
  while (impacts > 0 || suspects != 0) {
    if (impacts == 0) {
      body = take_highest(suspects);
      seconds = engine.model.step_seconds;
    }
    float const time = first_impact(lane, body);
    int const earlier_impacts = impacts;
    impacts = 0;
    if (time == 1) continue;
    Motion<float> pose = lane.load(engine.poses, body);
    set_pose(lane, body, Sweep(lane, body).at(time));
    if (collide_with_ground(lane, body) > 0) {
      meet_ground(lane, body);
      impacts = (earlier_impacts + 1) % most_impacts;
      seconds = impacts > 0 ? (1 - time) * seconds : 0;
      Motion<float> const velocity =
          within_speed_limit(lane.load(engine.velocities, body), seconds);
      pose = lane.load(engine.poses, body);
      lane.store(engine.velocities, body, velocity);
      lane.store(engine.earlier_poses, body, pose);
      lane.store(engine.earlier_headings, body, lane.load(engine.headings, body));
      pose = advanced(pose, seconds, velocity);
    }
    set_pose(lane, body, pose);
  }
}

}  // namespace yoke::engines::batched
