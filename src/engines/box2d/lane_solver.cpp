#include "lane_solver.hpp"

#include <box2d/box2d.h>

#include <algorithm>

#include "lane_constraints.hpp"

namespace yoke::engines {
namespace {

using Build = LaneSolver::Build;
using Island = LaneSolver::Island;

void set(lanes::Vec& vector, int lane, b2Vec2 value) {
  vector.x[lane] = value.x;
  vector.y[lane] = value.y;
}

b2Vec2 get(lanes::Vec const& vector, int lane) { return {vector.x[lane], vector.y[lane]}; }

// Never instantiated. Deriving only gives access to the joint's protected solver state.
struct JointState : b2RevoluteJoint {
  static bool fits(b2Joint const& any) {
    if (any.GetType() != e_revoluteJoint) return false;
    auto const& joint = static_cast<b2RevoluteJoint const&>(any);
    return joint.*&JointState::m_enableMotor && joint.*&JointState::m_enableLimit &&
           joint.*&JointState::m_invIA > 0 && joint.*&JointState::m_invIB > 0;
  }

  static std::array<int, 2> bodies(b2Joint const& any) {
    auto const& joint = static_cast<b2RevoluteJoint const&>(any);
    return {joint.*&JointState::m_indexA, joint.*&JointState::m_indexB};
  }

  static void load(b2Joint const& any, b2TimeStep const& step, int lane, lanes::Hinge& hinge,
                   lanes::Body& a, lanes::Body& b) {
    auto const& joint = static_cast<b2RevoluteJoint const&>(any);
    a.inverse_mass[lane] = joint.*&JointState::m_invMassA;
    b.inverse_mass[lane] = joint.*&JointState::m_invMassB;
    a.inverse_inertia[lane] = joint.*&JointState::m_invIA;
    b.inverse_inertia[lane] = joint.*&JointState::m_invIB;
    set(hinge.arm_a, lane, joint.*&JointState::m_rA);
    set(hinge.arm_b, lane, joint.*&JointState::m_rB);
    hinge.axial_mass[lane] = joint.*&JointState::m_axialMass;
    hinge.motor_speed[lane] = joint.*&JointState::m_motorSpeed;
    hinge.motor_bound[lane] = step.dt * joint.*&JointState::m_maxMotorTorque;
    float const angle = joint.*&JointState::m_angle;
    hinge.lower_slack[lane] = b2Max(angle - joint.*&JointState::m_lowerAngle, 0.0F) * step.inv_dt;
    hinge.upper_slack[lane] = b2Max(joint.*&JointState::m_upperAngle - angle, 0.0F) * step.inv_dt;
    b2Mat22 const& k = joint.*&JointState::m_K;
    hinge.k11[lane] = k.ex.x;
    hinge.k12[lane] = k.ey.x;
    hinge.k21[lane] = k.ex.y;
    hinge.k22[lane] = k.ey.y;
    hinge.motor_impulse[lane] = joint.*&JointState::m_motorImpulse;
    hinge.lower_impulse[lane] = joint.*&JointState::m_lowerImpulse;
    hinge.upper_impulse[lane] = joint.*&JointState::m_upperImpulse;
    set(hinge.pivot_impulse, lane, joint.*&JointState::m_impulse);
  }

  static void store(lanes::Hinge const& hinge, int lane, b2Joint& any) {
    auto& joint = static_cast<b2RevoluteJoint&>(any);
    joint.*& JointState::m_motorImpulse = hinge.motor_impulse[lane];
    joint.*& JointState::m_lowerImpulse = hinge.lower_impulse[lane];
    joint.*& JointState::m_upperImpulse = hinge.upper_impulse[lane];
    joint.*& JointState::m_impulse = get(hinge.pivot_impulse, lane);
  }
};

void load(b2VelocityConstraintPoint const& point, bool mirrored, int lane,
          lanes::Footing::Spot& spot) {
  set(spot.arm, lane, mirrored ? point.rA : point.rB);
  spot.normal_mass[lane] = point.normalMass;
  spot.tangent_mass[lane] = point.tangentMass;
  spot.bounce[lane] = point.velocityBias;
  spot.normal_impulse[lane] = point.normalImpulse;
  spot.tangent_impulse[lane] = point.tangentImpulse;
}

// If the ground is Box2D's body B, the normal is negated, which is exact.
void load(b2ContactVelocityConstraint const& contact, int lane, lanes::Footing& footing) {
  bool const mirrored = contact.invMassA != 0;
  b2Vec2 const normal = mirrored ? -contact.normal : contact.normal;
  footing.touches[lane] = -1;
  set(footing.normal, lane, normal);
  set(footing.tangent, lane, {normal.y, -normal.x});
  footing.friction[lane] = contact.friction;
  load(contact.points[0], mirrored, lane, footing.first);
  if (contact.pointCount == 1) return;
  footing.touches_twice[lane] = -1;
  footing.any_twice = true;
  load(contact.points[1], mirrored, lane, footing.second);
  set(footing.compliance[0], lane, {contact.K.ex.x, contact.K.ey.x});
  set(footing.compliance[1], lane, {contact.K.ex.y, contact.K.ey.y});
  set(footing.mass[0], lane, {contact.normalMass.ex.x, contact.normalMass.ey.x});
  set(footing.mass[1], lane, {contact.normalMass.ex.y, contact.normalMass.ey.y});
}

void store(lanes::Footing const& footing, int lane, b2ContactVelocityConstraint& contact) {
  for (int i = 0; i < contact.pointCount; ++i) {
    auto const& spot = i == 0 ? footing.first : footing.second;
    contact.points[i].normalImpulse = spot.normal_impulse[lane];
    contact.points[i].tangentImpulse = spot.tangent_impulse[lane];
  }
}

// Returns a body's index in the island's numbering, or `bodies` if it has none.
int number_of(Island const& island, int bodies, int box2d_index) {
  auto const* const first = island.box2d_index.data();
  return static_cast<int>(std::find(first, first + bodies, box2d_index) - first);
}

bool number_bodies(b2Island const& source, Island& island, Build& build) {
  if (source.m_jointCount > LaneSolver::max_joints) return false;
  for (; build.joints < source.m_jointCount; ++build.joints) {
    b2Joint const& joint = *source.m_joints[build.joints];
    if (!JointState::fits(joint)) return false;
    for (int side = 0; side < 2; ++side) {
      int const index = JointState::bodies(joint)[side];
      int const body = number_of(island, build.bodies, index);
      if (body == LaneSolver::max_bodies) return false;
      if (body == build.bodies) island.box2d_index[build.bodies++] = index;
      build.joined[build.joints][side] = body;
    }
  }
  return true;
}

// Contacts of different bodies with static ground commute, so only each body's own order matters.
bool sort_contacts(b2Island const& source, b2ContactSolver& contacts, int bodies, Island& island) {
  island.contact_count.fill(0);
  for (int i = 0; i < contacts.m_count; ++i) {
    auto& contact = contacts.m_velocityConstraints[i];
    bool const mirrored = contact.invMassA != 0;
    int const body = number_of(island, bodies, mirrored ? contact.indexA : contact.indexB);
    int const ground = mirrored ? contact.indexB : contact.indexA;
    if (source.m_bodies[ground]->GetType() != b2_staticBody || contact.tangentSpeed != 0 ||
        body == bodies || island.contact_count[body] == LaneSolver::max_contacts_of_body) {
      return false;
    }
    island.contacts[body][island.contact_count[body]++] = &contact;
  }
  return true;
}

// The constraints of all islands, one island per lane. Unused lanes hold zeros, which stay zeros.
class Problem {
 public:
  Problem(Build const& build, Island const* islands, int count)
      : build_(build), islands_(islands), count_(count) {
    std::fill_n(bodies_.begin(), build.bodies, lanes::Body{});
    std::fill_n(hinges_.begin(), build.joints, lanes::Hinge{});
    for (int lane = 0; lane < count; ++lane) load_creature(islands[lane], lane);
    for (int j = 0; j < build.joints; ++j) {
      auto& hinge = hinges_[j];
      lanes::Real const determinant = hinge.k11 * hinge.k22 - hinge.k12 * hinge.k21;
      hinge.scale = determinant != 0 ? 1 / determinant : determinant;
    }
    // Consecutive contacts in this order are on different bodies, so the CPU can overlap them.
    for (int rank = 0; rank < LaneSolver::max_contacts_of_body; ++rank) {
      for (int body = 0; body < build.bodies; ++body) load_footing(body, rank);
    }
  }

  void iterate() {
    for (int j = 0; j < build_.joints; ++j) {
      hinges_[j].relax(bodies_[build_.joined[j][0]], bodies_[build_.joined[j][1]]);
    }
    for (int i = 0; i < footing_count_; ++i) footings_[i].relax(bodies_[places_[i].body]);
  }

  void store_results() const {
    for (int lane = 0; lane < count_; ++lane) {
      Island const& island = islands_[lane];
      for (int body = 0; body < build_.bodies; ++body) {
        island.velocities[island.box2d_index[body]] = {get(bodies_[body].velocity, lane),
                                                       bodies_[body].spin[lane]};
      }
      for (int j = 0; j < build_.joints; ++j)
        JointState::store(hinges_[j], lane, *island.joints[j]);
      for (int i = 0; i < footing_count_; ++i) {
        auto const [body, rank] = places_[i];
        if (rank < island.contact_count[body])
          store(footings_[i], lane, *island.contacts[body][rank]);
      }
    }
  }

 private:
  static constexpr int max_footings = LaneSolver::max_bodies * LaneSolver::max_contacts_of_body;

  struct Place {
    int body, rank;
  };

  void load_creature(Island const& island, int lane) {
    for (int body = 0; body < build_.bodies; ++body) {
      b2Velocity const& velocity = island.velocities[island.box2d_index[body]];
      set(bodies_[body].velocity, lane, velocity.v);
      bodies_[body].spin[lane] = velocity.w;
    }
    for (int j = 0; j < build_.joints; ++j) {
      JointState::load(*island.joints[j], *island.step, lane, hinges_[j],
                       bodies_[build_.joined[j][0]], bodies_[build_.joined[j][1]]);
    }
  }

  void load_footing(int body, int rank) {
    bool opened = false;
    for (int lane = 0; lane < count_; ++lane) {
      if (rank >= islands_[lane].contact_count[body]) continue;
      if (!opened) {
        opened = true;
        places_[footing_count_] = {body, rank};
        footings_[footing_count_++] = lanes::Footing();
      }
      load(*islands_[lane].contacts[body][rank], lane, footings_[footing_count_ - 1]);
    }
  }

  Build const& build_;
  Island const* islands_;
  int count_;
  int footing_count_ = 0;
  // Only the entries in use are cleared.
  std::array<Place, max_footings> places_;
  std::array<lanes::Body, LaneSolver::max_bodies> bodies_;
  std::array<lanes::Hinge, LaneSolver::max_joints> hinges_;
  std::array<lanes::Footing, max_footings> footings_;
};

}  // namespace

bool LaneSolver::add(b2Island& island, b2ContactSolver& contacts, b2TimeStep const& step) {
  Island& lane = islands_[count_];
  Build build;
  if (!number_bodies(island, lane, build) || !sort_contacts(island, contacts, build.bodies, lane)) {
    return false;
  }
  if (count_ > 0 && (build.joints != build_.joints || build.joined != build_.joined)) return false;
  lane.joints = island.m_joints;
  lane.velocities = island.m_velocities;
  lane.step = &step;
  build_ = build;
  ++count_;
  return true;
}

void LaneSolver::solve(int iterations) {
  if (count_ == 0) return;
  Problem problem(build_, islands_.data(), count_);
  for (int i = 0; i < iterations; ++i) problem.iterate();
  problem.store_results();
}

}  // namespace yoke::engines
