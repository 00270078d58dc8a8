#pragma once

class b2World;

namespace yoke::engines {

// Only the Box2D that scripts/adapt-box2d builds has a hook to replace the velocity iterations.
#if __has_include(<box2d/b2_yoke.h>)
#define YOKE_ADAPTED_BOX2D
constexpr bool has_lockstep = true;
#else
constexpr bool has_lockstep = false;
#endif

constexpr int lockstep_lanes = 8;

struct TimeStep {
  float seconds;
  int velocity_iterations;
  int position_iterations;
};

// Steps one world with Box2D's own solver.
void step_alone(b2World& world, TimeStep const& step);

// Steps up to lockstep_lanes worlds. Each ends exactly as step_alone() would leave it.
void step_together(b2World* const* worlds, int count, TimeStep const& step);

}  // namespace yoke::engines
