#pragma once

#include "collision.hpp"
#include "contacts.hpp"

// Keeps bodies from passing into the ground between two steps. A body goes back to its time of
// impact, meets the ground there without its joints, and moves on for the rest of the step (Catto,
// "Continuous Collision", GDC 2013). The jolt that this gives a leg is part of the task.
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
  YOKE_INLINE Sweep(Motion<float> const& start, Motion<float> const& finish, Vec2 last_heading)
      : from(start),
        change{finish.linear - start.linear, finish.angular - start.angular},
        first(frame_of(start)),
        last{finish.linear, last_heading} {}

  [[nodiscard]] YOKE_INLINE Motion<float> at(float time) const {
    return advanced(from, time, change);
  }

  Motion<float> from, change;
  Frame<float> first, last;
};

// Returns the time of impact, or `before` if there is none before that. It follows one separating
// line at a time, to where the other shape reaches it.
YOKE_INLINE float time_of_impact(Hull const& hull, Sweep const& sweep, Slab const& slab,
                                 float before) {
  constexpr int most_lines = 4;
  constexpr int most_guesses = 12;
  float const target = at_least(hull.radius + skin - impact_depth, slop);
  float time = 0;
  Frame<float> frame = sweep.first;
  YOKE_ROLLED
  for (int lines = 0; lines < most_lines && time < before; ++lines) {
    Separation const line = separation_of(hull, slab.seen_from(frame));
    if (line.distance <= 0) return before;  // The cores overlap already.
    if (line.distance < target + impact_tolerance) return time;
    // The line stays with its owner.
    Vec2 const in_world = rotated(line.normal, frame.heading);
    Vec2 const origin = frame.centre;
    auto const clearance = [&](Frame<float> const& then) {
      float const lowest = line.on_body ? slab.seen_from(then).lowest(line.normal)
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
      time = mad(guess % 3 == 2 ? 0.5F : clear_early / (clear_early - clear_late), late - early, early);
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

template <class Lane>
YOKE_INLINE Sweep sweep_of(Lane const& lane, int body) {
  Engine const& engine = lane.engine;
  return {lane.load(engine.earlier_poses, body), lane.load(engine.poses, body),
          lane.load(engine.headings, body)};
}

// Returns the time of the body's first impact, or 1.
template <class Lane>
YOKE_INLINE float first_impact(Lane const& lane, int body) {
  Hull const& hull = lane.episode.hulls[body];
  Sweep const sweep = sweep_of(lane, body);
  float time = 1;
  Bounds const bounds = bounds_of(hull, sweep.first).joined(bounds_of(hull, sweep.last));
  for (NearbyGround ground(lane.terrain(), bounds); ground.next();)
    time = time_of_impact(hull, sweep, ground.slab(), time);
  return time;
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
    overlaps.read([&](auto const& row) { deepest = at_most(push_apart(lane, row, 0.75F), deepest); });
  }
  set_pose(lane, body, lane.load(engine.poses, body));

  auto rows = rows_of<held>(lane, engine.ground.rows,
                            write_rows<Solving::velocities>(lane, engine.ground, body, body + 1));
  rows.update([](auto& row) { row.impulse = {}; });  // The step has applied those already.
  YOKE_ROLLED
  for (int i = 0; i < most_sweeps && i < engine.model.world.velocity_iterations; ++i)
    rows.update([&](auto& row) { relax(lane, row, 1); });
}

// Redoes the step of each body that has hit the ground.
template <class Lane>
YOKE_INLINE void resolve_impacts(Lane const& lane) {
  constexpr int most_impacts = 8;  // After so many in a step, a body stays where it is.
  Engine const& engine = lane.engine;
  int const bodies = engine.model.bodies.size;
  int impacts = 0;
  float seconds = engine.model.step_seconds;
  // The search is a loop of its own, so that a GPU's lanes handle their impacts together.
  for (int body = 0;;) {
    float time = 1;
    for (; body < bodies && (time = first_impact(lane, body)) == 1; ++body) {
      impacts = 0;
      seconds = engine.model.step_seconds;
    }
    if (body == bodies) return;
    Motion<float> const unhindered = lane.load(engine.poses, body);
    set_pose(lane, body, sweep_of(lane, body).at(time));
    bool const touches = collide_with_ground(lane, body) > 0;
    Motion<float> pose = unhindered;
    if (touches) {
      meet_ground(lane, body);
      seconds = ++impacts < most_impacts ? (1 - time) * seconds : 0;
      Motion<float> const velocity = within_speed_limit(lane.load(engine.velocities, body), seconds);
      lane.store(engine.velocities, body, velocity);
      lane.store(engine.earlier_poses, body, lane.load(engine.poses, body));
      pose = advanced(lane.load(engine.poses, body), seconds, velocity);
    }
    set_pose(lane, body, pose);
    if (touches && impacts < most_impacts) continue;
    ++body;
    impacts = 0;
    seconds = engine.model.step_seconds;
  }
}

}  // namespace yoke::engines::batched
