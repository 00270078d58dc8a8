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
  [[nodiscard]] YOKE_INLINE model::Contacts contacts(int body) const {
    return lane.load(engine.senses, body);
  }

  [[nodiscard]] YOKE_INLINE float joint_position(int joint) const {
    int const place = engine.places[joint];
    if (place >= engine.hinges) return slide_at(place).travel;
    Link<float> const link = lane.load(engine.links, place);
    return angle(link.ends.child) - angle(link.ends.parent) - link.rest_angle;
  }

  [[nodiscard]] YOKE_INLINE float joint_speed(int joint) const {
    int const place = engine.places[joint];
    Ends<float> const ends = lane.load(engine.links, place).ends;
    if (place < engine.hinges || engine.is_wheel(place - engine.hinges))
      return spin(ends.child) - spin(ends.parent);
    return along(slide_at(place).axial, rates(ends.parent), rates(ends.child));
  }

  [[nodiscard]] YOKE_INLINE Motion<float> rates(int body) const {
    return lane.load(engine.velocities, body);
  }

  [[nodiscard]] YOKE_INLINE SlideGeometry<float> slide_at(int place) const {
    Link<float> const link = lane.load(engine.links, place);
    return {link, lane.load(engine.slides, place - engine.hinges), frame_of(lane, link.ends.parent),
            frame_of(lane, link.ends.child)};
  }

  Lane const& lane;
  Engine const& engine = lane.engine;
};

template <class Lane>
YOKE_INLINE void start_body(Lane const& lane, int number, model::Body const& body,
                            float mass_factor, RandomSequence& random) {
  Engine const& engine = lane.engine;
  Hull const& hull = lane.hull(number);
  float const density = body.density * mass_factor;
  InverseMass<float> const inverse = {1 / (density * hull.area), 1 / (density * hull.area_moment)};
  Frame<float> const origin = {vec_of(body.pose.position), heading_of(body.pose.angle)};
  float const push = body.push > 0 ? random.uniform(-body.push, body.push) : 0;
  set_pose(lane, number, {origin.to_world(hull.centre), body.pose.angle});
  lane.store(engine.velocities, number,
             Motion<float>{{engine.model.step_seconds * inverse.linear * push, 0}, 0});
  lane.store(engine.inverse_masses, number, inverse);
  lane.store(engine.senses, number, model::Contacts());
  lane.store(engine.ground.counts, number, 0);
  lane.store(engine.pairs.counts, number, 0);
  if (engine.has_pairs) lane.store(engine.left_to_right, number, number);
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
  if (int const number = place - engine.hinges; number < 0) {
    lane.store(engine.hinge_rows, place, Motion<float>());
  } else {
    float const mass = 1 / (ends.parent_inverse.linear + ends.child_inverse.linear);
    float const rate = engine.is_wheel(number) ? 6.28318531F * joint.frequency : 0;
    Slide<float> const slide = {vec_of(joint.axis), mass * rate * rate,
                                2 * mass * joint.damping * rate};
    lane.store(engine.slides, number, slide);
    for (int i = 0; i < Engine::rows_per_slide; ++i)
      lane.store(engine.slide_rows, number * Engine::rows_per_slide + i, 0.0F);
    // Limits count from the starting pose. A rounding error counts as no offset.
    float const start =
        SlideGeometry<float>(link, slide, frame_of(lane, parent), frame_of(lane, joint.child))
            .travel;
    link.low += magnitude(start) < slop / 10 ? 0 : start;
    link.high += magnitude(start) < slop / 10 ? 0 : start;
  }
  lane.store(engine.links, place, link);
}

// It draws the same terrain and pushes as Box2D's episode of that id. `genes` may be null.
template <class Lane>
YOKE_INLINE void start_episode(Lane const& lane, RandomId const& id, bool training,
                               float const* genes, float terrain_share) {
  Engine const& engine = lane.engine;
  model::Model const& model = engine.model;
  RandomSequence random(id);
  model::Terrain const terrain(eased(model.terrain, terrain_share), random,
                               lane.array(engine.stations), lane.array(engine.blocks));
  model::BodyFactors const factors(model, id);
  Episode& episode = lane.episode = {};
  episode.state.training = training;
  episode.near = ~std::uint64_t{0} >> (64 - model.bodies.size);
  episode.blocks = terrain.blocks().size;
  episode.friction_factor = factors.friction;
  episode.is_opening = true;
  for (int i = 0; i < model.terms; ++i) lane.array(engine.terms)[i] = 0;
  for (int i = 0; i < model.motors; ++i) lane.store(engine.efforts, i, 0.0F);
  model::Parts parts = {model.bodies, model.joints};
  if (engine.body_genes > 0) {
    parts = grow(parts, genes, lane.array(engine.grown_bodies), lane.array(engine.grown_joints));
    Hull* const hulls = lane.array(engine.grown_hulls);
    for (int i = 0; i < parts.bodies.size; ++i) shape_hull(parts.bodies[i], hulls[i]);
  }
  int const world = parts.bodies.size;
  for (int i = 0; i < world; ++i) start_body(lane, i, parts.bodies[i], factors.mass, random);
  set_pose(lane, world, {});
  lane.store(engine.velocities, world, Motion<float>());
  lane.store(engine.inverse_masses, world, InverseMass<float>());
  for (int i = 0; i < parts.joints.size; ++i) start_joint(lane, engine.places[i], parts.joints[i]);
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
      {lane.floats(engine.efforts), lane.floats(engine.observation), lane.array(engine.terms)},
      state};
  episode.is_opening ? rules.start() : rules.post_step();
  episode.state = state;
  episode.is_opening = false;
  if (episode.is_broken) episode.state.ending = physics::Ending::broken;
  return episode.state.ending == physics::Ending::none;
}

}  // namespace yoke::engines::batched
