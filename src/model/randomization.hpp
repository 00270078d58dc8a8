#pragma once

#include "growth.hpp"
#include "terrain.hpp"

// Domain randomisation. Each use has its own stream of the episode's random numbers. The task's own
// stream starts at block 0, so no variation changes the terrain. A kernel can make every draw.
namespace yoke::model {

// The factors on a creature's masses and friction in one episode.
struct BodyFactors {
  YOKE_INLINE BodyFactors(Globals const& globals, RandomId const& id) {
    RandomSequence rng_stream(id, 1U << 28U);
    mass = rng_stream.uniform(globals.mass_factor.low, globals.mass_factor.high);
    friction = rng_stream.uniform(globals.friction_factor.low, globals.friction_factor.high);
  }

  float mass, friction;
};

// Returns the point about which a scattered body turns, and whose height over the ground it keeps.
YOKE_INLINE Point scatter_pivot(Parts const& parts, int body) {
  int const first = parts.first_joint_of(body);
  bool const hangs = first >= 0 && parts.joints[first].parent == Joint::world &&
                     parts.joints[first].kind == Joint::Kind::revolute;
  return hangs ? parts.joints[first].parent_anchor : parts.bodies[body].pose.position;
}

// Moves each group to its place in this episode. Its joints with the world go along.
YOKE_INLINE void scatter(Span<Scatter const> scatters, RandomId const& id, Terrain const& terrain,
                         Span<Body> bodies, Span<Joint> joints) {
  RandomSequence rng_stream(id, 1U << 27U);
  Parts const parts = {{bodies.data, bodies.size}, {joints.data, joints.size}};
  for (Scatter const& ranges : scatters) {
    Point const pivot = scatter_pivot(parts, ranges.body);
    Point goal = pivot;
    goal.x += rng_stream.uniform(ranges.x.low, ranges.x.high);
    goal.y += rng_stream.uniform(ranges.y.low, ranges.y.high);
    if (ranges.follows_ground) goal.y += terrain.height_at(goal.x) - ranges.ground;
    float const angle = rng_stream.uniform(ranges.angle.low, ranges.angle.high);
    Point const heading = turned({1, 0}, angle);
    for (int i = 0; i < bodies.size; ++i) {
      Pose& pose = bodies[i].pose;
      if (holds(ranges.group, i))
        pose = {goal + rotated(pose.position - pivot, heading), pose.angle + angle};
    }
    for (Joint& joint : joints) {
      if (joint.parent != Joint::world || !holds(ranges.group, joint.child)) continue;
      joint.parent_anchor = goal + rotated(joint.parent_anchor - pivot, heading);
      joint.axis = rotated(joint.axis, heading);
    }
  }
}

// One episode's draw of a Randomization.
struct NoiseAndDelay {
  YOKE_INLINE NoiseAndDelay(Randomization const& ranges, RandomId const& episode) : id(episode) {
    RandomSequence rng_stream(id, 1U << 29U);
    noise = rng_stream.uniform(ranges.noise.low, ranges.noise.high);
    delay = static_cast<int>(ranges.delay.low) +
            static_cast<int>(rng_stream.below(ranges.delay.high - ranges.delay.low + 1));
  }

  template <class Floats>
  YOKE_INLINE void add_noise(Floats observation, int count, int step) const {
    std::uint32_t block = (1U << 30U) + (count + 3U) / 4 * step;
    for (int first = 0; noise != 0 && first < count; first += 4) {
      auto const normal = normals(id, block++);
      for (int i = 0; i < 4 && first + i < count; ++i) observation[first + i] += noise * normal[i];
    }
  }

  RandomId id;
  float noise;
  int delay;
};

}  // namespace yoke::model
