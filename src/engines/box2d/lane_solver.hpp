#pragma once

#include <box2d/b2_yoke.h>

#include <array>

#include "lockstep.hpp"

namespace yoke::engines {

// Runs the velocity iterations of several Box2D islands at once, one island per SIMD lane.
//
// The islands must have the same topology (Build): bodies joined by revolute joints with motors and
// limits, touching only static ground. Every lane performs Box2D's operations in Box2D's order, so
// the results are bit-identical to Box2D's.
class LaneSolver {
 public:
  static constexpr int max_joints = 8;
  static constexpr int max_bodies = max_joints + 1;
  static constexpr int max_contacts_of_body = 4;

  // Bodies are numbered as the joints first name them, since Box2D's indices shift with contacts.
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

  // Returns false, and adds nothing, if the island does not fit. The arguments must stay valid
  // until solve() has returned.
  bool add(b2Island& island, b2ContactSolver& contacts, b2TimeStep const& step);

  void solve(int iterations);

 private:
  Build build_;
  int count_ = 0;
  std::array<Island, lockstep_lanes> islands_;
};

}  // namespace yoke::engines
