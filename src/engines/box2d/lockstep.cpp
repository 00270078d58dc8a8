#include "lockstep.hpp"

#include <box2d/box2d.h>

#ifdef YOKE_ADAPTED_BOX2D
#include "lane_solver.hpp"
#include "yoke/core/math.hpp"
#endif

namespace yoke::engines {
namespace {

#ifdef YOKE_ADAPTED_BOX2D

// Box2D gives a time-of-impact substep as many iterations as a full step, but its few contacts soon
// reach a fixed point or a short cycle. This stops once a round of iterations changes no bit.
bool solve_impact(b2Island& island, b2ContactSolver& contacts, int iterations) {
  constexpr int round = 4;  // Catches cycles of length 1, 2 and 4.
  constexpr int max_contacts = 4;
  constexpr int max_bodies = max_contacts + 1;
  if (iterations <= 2 * round || contacts.m_count > max_contacts ||
      island.m_bodyCount > max_bodies) {
    return false;
  }
  auto const state = [&] {
    std::array<std::uint32_t, 3 * max_bodies + 2 * b2_maxManifoldPoints * max_contacts> bits{};
    auto* next = bits.data();
    auto const keep = [&](float value) { *next++ = math::bit_cast<std::uint32_t>(value); };
    for (int i = 0; i < island.m_bodyCount; ++i) {
      b2Velocity const& velocity = island.m_velocities[i];
      for (float const value : {velocity.v.x, velocity.v.y, velocity.w}) keep(value);
    }
    for (int i = 0; i < contacts.m_count; ++i) {
      auto const& contact = contacts.m_velocityConstraints[i];
      for (int point = 0; point < contact.pointCount; ++point) {
        keep(contact.points[point].normalImpulse);
        keep(contact.points[point].tangentImpulse);
      }
    }
    return bits;
  };
  for (; iterations % round != 0; --iterations) contacts.SolveVelocityConstraints();
  for (auto before = state(); iterations > 0; iterations -= round) {
    for (int i = 0; i < round; ++i) contacts.SolveVelocityConstraints();
    auto const after = state();
    if (after == before) break;
    before = after;
  }
  return true;
}

// Box2D's velocity iterations are one long chain of dependent scalar operations, so SIMD can run
// eight worlds in the time of one. To bring all worlds to that point together, each one's call to
// the hook starts the next one's step. The innermost call solves for all of them, and they finish
// their steps as the stack unwinds.
class LockstepGroup {
 public:
  LockstepGroup(b2World* const* worlds, int count, TimeStep const& step)
      : next_(worlds), end_(worlds + count), step_(step), solved_(count < worthwhile_lanes) {
    current = this;
    b2_velocitySolver = hook;
  }

  ~LockstepGroup() {
    b2_velocitySolver = nullptr;
    current = nullptr;
  }

  LockstepGroup(LockstepGroup const&) = delete;
  LockstepGroup& operator=(LockstepGroup const&) = delete;

  // If a world is asleep or the solver declines it, its step returns here without recursing.
  void step_remaining_worlds() {
    while (next_ != end_) step_alone(**next_++, step_);
    if (!solved_) solver_.solve(step_.velocity_iterations);
    solved_ = true;
  }

 private:
  static bool hook(b2Island& island, b2ContactSolver& contacts, b2TimeStep const& step) {
    if (island.m_jointCount == 0) return solve_impact(island, contacts, step.velocityIterations);
    if (current->solved_ || !current->solver_.add(island, contacts, step)) return false;
    current->step_remaining_worlds();
    return true;
  }

  static constexpr int worthwhile_lanes = 3;  // Fewer worlds are faster one by one.
  static inline thread_local LockstepGroup* current = nullptr;

  b2World* const* next_;
  b2World* const* end_;
  TimeStep step_;
  bool solved_;
  LaneSolver solver_;
};

#endif

}  // namespace

void step_alone(b2World& world, TimeStep const& step) {
  world.Step(step.seconds, step.velocity_iterations, step.position_iterations);
}

void step_together(b2World* const* worlds, int count, TimeStep const& step) {
#ifdef YOKE_ADAPTED_BOX2D
  LockstepGroup(worlds, count, step).step_remaining_worlds();
#else
  for (int i = 0; i < count; ++i) step_alone(*worlds[i], step);
#endif
}

}  // namespace yoke::engines
