#pragma once

#include "model/randomization.hpp"
#include "step.hpp"

// An episode in a lane. It begins with start_episode(). Each step is then set_motors(), except for
// the opening one, then step_physics(), and then finish_step().
namespace yoke::engines::batched {

// What model::Rules reads.
template <class Lane>
struct Readings {
  using Point = model::Point;
  static constexpr bool is_plain = Lane::is_plain;

  [[nodiscard]] YOKE_INLINE model::Body const& shape(int body) const {
    return lane.parts().bodies[body];
  }
  [[nodiscard]] YOKE_INLINE Point position(int body) const {
    return point_of(frame_of(lane, body).to_world(-lane.hull(body).centre));
  }
  [[nodiscard]] YOKE_INLINE float angle(int body) const {
    return lane.load(engine.poses, body).angular;
  }
  [[nodiscard]] YOKE_INLINE Point heading(int body) const {
    return point_of(lane.load(engine.headings, body));
  }
  [[nodiscard]] YOKE_INLINE Point velocity(int body) const { return point_of(rates(body).linear); }
  [[nodiscard]] YOKE_INLINE float spin(int body) const { return rates(body).angular; }
  [[nodiscard]] YOKE_INLINE model::Contacts contacts(int sensor) const {
    return lane.load(engine.senses, sensor);
  }

  [[nodiscard]] YOKE_INLINE float joint_position(int joint) const {
    int const place = engine.places[joint];
    if (!is_plain && place >= engine.hinges) return slide_at(place).travel;
    Link<float> const link = lane.load(engine.links, place);
    return angle(link.ends.child) - angle(link.ends.parent) - link.rest_angle;
  }

  [[nodiscard]] YOKE_INLINE float joint_speed(int joint) const {
    int const place = engine.places[joint];
    Ends<float> const ends = lane.load(engine.links, place).ends;
    if (is_plain || place < engine.hinges || engine.is_wheel(place - engine.hinges))
      return spin(ends.child) - spin(ends.parent);
    return along(slide_at(place).axial, rates(ends.parent), rates(ends.child));
  }

  [[nodiscard]] YOKE_INLINE Motion<float> rates(int body) const {
    return lane.load(engine.velocities, body);
  }

  [[nodiscard]] YOKE_INLINE SlideGeometry<float> slide_at(int place) const {
    Link<float> const link = lane.load(engine.links, place);
    int const number = place - engine.hinges;
    return {link, lane.load(engine.slides, number), engine.is_spring(number),
            frame_of(lane, link.ends.parent), frame_of(lane, link.ends.child)};
  }

  Lane const& lane;
  Engine const& engine = lane.engine;
};

template <class Lane>
std::vector<physics::Pose> poses_of(Lane const& lane) {
  Readings<Lane> const readings = {lane};
  std::vector<physics::Pose> poses(lane.engine.model.bodies.size);
  for (int i = 0; i < lane.engine.model.bodies.size; ++i)
    poses[i] = {readings.position(i), readings.angle(i)};
  return poses;
}

template <class Lane>
YOKE_INLINE void start_body(Lane const& lane, int number, model::Body const& body,
                            float mass_factor, RandomSequence& random) {
  Engine const& engine = lane.engine;
  Hull const& hull = lane.hull(number);
  float const density = body.density * mass_factor;
  InverseMass<float> inverse = {};
  if (moves(lane, number)) inverse = {1 / (density * hull.area), 1 / (density * hull.area_moment)};
  Frame<float> const origin = {vec_of(body.pose.position), heading_of(body.pose.angle)};
  float const push = body.push > 0 ? random.uniform(-body.push, body.push) : 0;
  set_pose(lane, number, {origin.to_world(hull.centre), body.pose.angle});
  lane.store(engine.velocities, number,
             Motion<float>{{engine.model.step_seconds * inverse.linear * push, 0}, 0});
  lane.store(engine.inverse_masses, number, inverse);
  lane.store(engine.senses, number, model::Contacts());
  lane.store(engine.ground.counts, number, 0);
  lane.store(engine.pairs.counts, number, 0);
  if (has_pairs(lane)) lane.store(engine.left_to_right, number, number);
}

// Finishes the link of a joint that is no hinge.
template <class Lane>
YOKE_INLINE void start_slide(Lane const& lane, int number, model::Joint const& joint,
                             Link<float>& link) {
  Engine const& engine = lane.engine;
  Frame<float> const parent = frame_of(lane, link.ends.parent);
  Frame<float> const child = frame_of(lane, link.ends.child);
  bool const is_spring = engine.is_spring(number);
  float const mass = 1 / (link.ends.parent_inverse.linear + link.ends.child_inverse.linear);
  float const rate = is_spring || engine.is_wheel(number) ? 6.28318531F * joint.frequency : 0;
  Slide<float> slide = {vec_of(joint.axis), mass * rate * rate, 2 * mass * joint.damping * rate, 0};
  if (engine.is_weld(number)) {
    // Along the line of the centres, its three rows are independent, and one sweep solves them.
    slide.axis = direction_of(parent.to_local(child.centre), slide.axis);
    link.parent_anchor = parent.to_local(child.to_world(link.child_anchor));
    link.low = link.high = 0;
  } else {
    // Limits count from the starting pose. A rounding error counts as no offset.
    float const start = SlideGeometry<float>(link, slide, is_spring, parent, child).travel;
    link.low += magnitude(start) < slop / 10 ? 0 : start;
    link.high += magnitude(start) < slop / 10 ? 0 : start;
    if (is_spring) {
      slide.rest = at_least(joint.length > 0 ? joint.length : start, +slop);
      link.low = at_least(link.low, +slop);
      link.high = at_least(link.high, link.low);
    }
  }
  lane.store(engine.slides, number, slide);
  for (int i = 0; i < Engine::rows_per_slide; ++i)
    lane.store(engine.slide_rows, number * Engine::rows_per_slide + i, 0.0F);
}

template <class Lane>
YOKE_INLINE void start_joint(Lane const& lane, int place, model::Joint const& joint) {
  Engine const& engine = lane.engine;
  bool const is_fixed = joint.parent == model::Joint::world;
  int const parent = is_fixed ? engine.model.bodies.size : joint.parent;
  Ends<float> const ends = {parent, joint.child, lane.load(engine.inverse_masses, parent),
                            lane.load(engine.inverse_masses, joint.child)};
  Link<float> link = {
      ends,
      vec_of(joint.parent_anchor) - (is_fixed ? Vec2() : lane.hull(parent).centre),
      vec_of(joint.child_anchor) - lane.hull(joint.child).centre,
      lane.load(engine.poses, joint.child).angular - lane.load(engine.poses, parent).angular,
      1 / (ends.parent_inverse.angular + ends.child_inverse.angular),
      joint.limited ? joint.limits.low : -unbounded,
      joint.limited ? joint.limits.high : unbounded};
  lane.store(engine.motors, place, Motor<float>());
  if (Lane::is_plain || place < engine.hinges) {
    lane.store(engine.hinge_rows, place, Motion<float>());
  } else {
    start_slide(lane, place - engine.hinges, joint, link);
  }
  lane.store(engine.links, place, link);
}

// Makes this episode's own copy of the parts.
template <class Lane>
YOKE_INLINE void shape_parts(Lane const& lane, RandomId const& id, float const* genes) {
  Engine const& engine = lane.engine;
  model::Model const& model = engine.model;
  Span<model::Body> const bodies = {lane.array(engine.own_bodies), model.bodies.size};
  Span<model::Joint> const joints = {lane.array(engine.own_joints), model.joints.size};
  if (engine.body_genes > 0) {
    model::grow({model.bodies, model.joints}, genes, bodies.data, joints.data);
    for (int i = 0; i < bodies.size; ++i) shape_hull(bodies[i], lane.array(engine.grown_hulls)[i]);
  } else {
    for (int i = 0; i < bodies.size; ++i) bodies[i] = model.bodies[i];
    for (int i = 0; i < joints.size; ++i) joints[i] = model.joints[i];
  }
  scatter(model.scatters, id, lane.terrain(), bodies, joints);
}

// It draws the same terrain, places and pushes as Box2D's episode of that id. `genes` may be null.
template <class Lane>
YOKE_INLINE void start_episode(Lane const& lane, RandomId const& id, bool training,
                               float const* genes, float terrain_share) {
  Engine const& engine = lane.engine;
  model::Model const& model = engine.model;
  RandomSequence random(id);
  model::Terrain const terrain(eased(model.terrain, terrain_share), random,
                               lane.array(engine.stations), lane.array(engine.blocks),
                               Lane::is_plain ? Span<float const>() : model.relief);
  model::BodyFactors const factors(model, id);
  Episode& episode = lane.episode = {};
  episode.state.training = training;
  episode.near = engine.moving;
  episode.blocks = terrain.blocks().size;
  episode.friction_factor = factors.friction;
  episode.is_opening = true;
  for (int i = 0; i < model.terms; ++i) lane.array(engine.terms)[i] = 0;
  for (int i = 0; i < model.motors; ++i) lane.store(engine.efforts, i, 0.0F);
  if constexpr (!Lane::is_plain) {
    if (engine.copies_parts()) shape_parts(lane, id, genes);
    for (int i = 0; i < model.watched.size; ++i)
      lane.store(engine.senses, model.bodies.size + i, model::Contacts());
  }
  model::Parts const parts = lane.parts();
  int const world = parts.bodies.size;
  for (int i = 0; i < world; ++i) start_body(lane, i, parts.bodies[i], factors.mass, random);
  set_pose(lane, world, {});
  lane.store(engine.velocities, world, Motion<float>());
  lane.store(engine.inverse_masses, world, InverseMass<float>());
  for (int i = 0; i < parts.joints.size; ++i) start_joint(lane, engine.places[i], parts.joints[i]);
}

// Gives each body the impulse of its thrusters over the coming step.
template <class Lane, class Actions>
YOKE_INLINE void fire_thrusters(Lane const& lane, Actions const& actions) {
  Engine const& engine = lane.engine;
  int motor = engine.model.motors - engine.model.thrusters.size;
  for (model::Thruster const& thruster : engine.model.thrusters) {
    model::ThrusterCommand const command(thruster, actions[motor]);
    lane.store(engine.efforts, motor++, command.effort);
    if (!(command.effort > 0)) continue;
    int const body = thruster.body;
    Vec2 const direction = vec_of(thruster.direction);
    Vec2 const arm =
        vec_of(anchor_of(thruster, lane.parts().bodies[body])) - lane.hull(body).centre;
    Motion<float> velocity = lane.load(engine.velocities, body);
    push(velocity, lane.load(engine.inverse_masses, body),
         rotated(direction, lane.load(engine.headings, body)), cross(arm, direction),
         command.force * engine.model.step_seconds);
    lane.store(engine.velocities, body, velocity);
  }
}

template <class Lane, class Actions>
YOKE_INLINE void set_motors(Lane const& lane, Actions const& actions) {
  Engine const& engine = lane.engine;
  for (int i = 0, motor = 0; i < engine.model.joints.size; ++i) {
    model::Joint const& joint = engine.model.joints[i];
    if (!joint.has_motor()) continue;
    model::MotorCommand const command(joint, actions[motor]);
    lane.store(engine.efforts, motor++, command.effort);
    if (std::isnan(command.effort)) continue;  // This ends the episode.
    lane.store(engine.motors, engine.places[i],
               Motor<float>{command.speed, command.strength * engine.model.step_seconds});
  }
  if constexpr (!Lane::is_plain) fire_thrusters(lane, actions);
}

// Observes and rewards, and returns whether the episode goes on.
template <class Lane>
YOKE_INLINE bool finish_step(Lane const& lane) {
  auto& episode = lane.episode;
  model::Terrain const terrain = lane.terrain();
  Readings<Lane> const readings = {lane};
  Engine const& engine = lane.engine;
  model::EpisodeState state = episode.state;  // The compiler can keep a copy in registers.
  model::Rules<Readings<Lane>, typename Lane::Floats> const rules = {
      engine.model,
      terrain,
      readings,
      {lane.floats(engine.efforts), lane.floats(engine.observation), lane.array(engine.terms),
       lane.floats(engine.streaks)},
      state};
  episode.is_opening ? rules.start() : rules.post_step();
  episode.state = state;
  episode.is_opening = false;
  if (episode.is_broken) episode.state.ending = physics::Ending::broken;
  return episode.state.ending == physics::Ending::none;
}

}  // namespace yoke::engines::batched
