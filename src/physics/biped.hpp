#pragma once

#include <box2d/box2d.h>

#include <array>

#include "terrain.hpp"
#include "yoke/physics/walker.hpp"

namespace yoke::physics {

// One episode of the walker. A step is act(), then a step of world(), then judge().
class Biped final : public Episode, private b2ContactListener {
 public:
  static constexpr int motors = 4;  // Hip, knee, hip, knee.
  static constexpr int senses = 14 + Terrain::rays;
  static constexpr float step_seconds = 1.0F / 50;
  static constexpr double fall_penalty = 100;
  static constexpr double effort_cost = 0.028;  // For each motor and step at full torque.

  // `settings` must outlive the episode.
  Biped(WalkerSettings const& settings, RandomSequence random, Mode mode);

  void act(float const* action);
  b2World& world() { return world_; }
  void judge();

  void observe(float* observation) const override;
  [[nodiscard]] Scenery scenery() const override;
  [[nodiscard]] std::vector<Pose> poses() const override;

 private:
  void build_body(float push);
  void lay_ground_near_hull();
  bool sense();
  [[nodiscard]] double standing() const;
  bool stalls();

  void BeginContact(b2Contact* contact) override { note_contact(*contact, true); }
  void EndContact(b2Contact* contact) override { note_contact(*contact, false); }
  void note_contact(b2Contact const& contact, bool touching);

  [[nodiscard]] b2Body* hull() const { return parts_[0]; }

  WalkerSettings const& settings_;
  Mode mode_;
  std::array<b2Body*, 5> parts_{};  // Hull, thigh, shank, thigh, shank.
  std::array<b2RevoluteJoint*, motors> joints_{};
  std::array<bool, 2> foot_down_{};
  bool hull_touched_ = false;
  double effort_ = 0;    // The cost of the action under way.
  double standing_ = 0;  // The last value of standing().
  float milestone_x_ = 0;
  int milestone_step_ = 0;
  std::array<float, senses> observation_{};

  Terrain terrain_;
  int first_edge_ = 0;  // The world holds the edges in [first_edge_, end_edge_).
  int end_edge_ = 0;
  std::array<b2Body*, Terrain::points - 1> edges_{};

  b2World world_;
};

}  // namespace yoke::physics
