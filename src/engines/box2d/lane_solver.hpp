#pragma once

#include <box2d/b2_yoke.h>

#include <array>

#include "lockstep.hpp"

namespace yoke::engines {

// The velocity iterations of several islands at once, one island to a vector lane.
//
// It takes creatures of one build: the same bodies under motorised, limited revolute joints,
// touching nothing but static ground. Every lane goes through Box2D's operations in Box2D's order,
// so the bits are Box2D's.
class LaneSolver {
 public:
  static constexpr int max_joints = 8;
  static constexpr int max_bodies = max_joints + 1;
  static constexpr int max_contacts_of_body = 4;

  // The joints' bodies, numbered by first mention. Box2D's own numbers shift with the contacts.
  struct Build {
    int joints = 0;
    int bodies = 0;
    std::array<std::array<int, 2>, max_joints> joined{};
  };

  struct Island {
    b2Joint** joints;
    b2Velocity* velocities;
    b2TimeStep const* step;
    std::array<int, max_bodies> box2d_index;
    std::array<int, max_bodies> contact_count;
    std::array<std::array<b2ContactVelocityConstraint*, max_contacts_of_body>, max_bodies> contacts;
  };

  // False, with nothing changed, for an island that does not fit. The arguments must last until
  // solve() has returned.
  bool add(b2Island& island, b2ContactSolver& contacts, b2TimeStep const& step);

  void solve(int iterations);

 private:
  Build build_;
  int count_ = 0;
  std::array<Island, lockstep_lanes> islands_;
};

}  // namespace yoke::engines
