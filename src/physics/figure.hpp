#pragma once

#include <box2d/box2d.h>

#include "anatomy.hpp"
#include "terrain.hpp"

namespace yoke::physics {

// A creature of one size, with what all of its episodes would otherwise work out again.
struct Blueprint {
  explicit Blueprint(Creature adult);

  Creature creature;
  std::vector<Extent> extents;
  std::vector<int> kept_on_terrain;
  std::vector<std::string> term_names;
  std::vector<std::vector<Point>> rays;  // For each sensor.
  int observations;
};

// Those of Episode::reward_terms: the deck's, and then the cost of a fall and a goal's bonus, where
// the creature can meet those.
std::vector<std::string> reward_term_names(Creature const& creature);

// One episode of a creature. A step is act(), then a step of world(), then judge().
class Figure final : public Episode, private b2ContactListener {
 public:
  // `settings` must outlive the episode.
  Figure(std::shared_ptr<Blueprint const> blueprint, WorldSettings const& settings,
         RandomId const& id, Mode mode);

  void act(float const* action);
  b2World& world() { return world_; }
  void judge();

  void observe(float* observation) const override;
  [[nodiscard]] Scenery scenery() const override;
  [[nodiscard]] std::vector<Pose> poses() const override;

 private:
  struct Part {
    b2Body* body;
    int contacts = 0;
    bool touched = false;
    bool last_contact = false;
  };

  void build(RandomId const& id);
  void lay_ground_nearby();
  [[nodiscard]] float read(Quantity quantity) const;
  void scan(Sensor const& sensor, std::vector<Point> const& rays, float* fraction) const;
  bool sense();
  [[nodiscard]] double add_term(double sum, RewardTerm const& term) const;
  [[nodiscard]] double sum_of_terms(bool change) const;
  void itemise_step();
  void earn_once(double amount, char const* term);
  [[nodiscard]] bool is_off_terrain() const;
  void charge_remaining_steps();
  [[nodiscard]] EndCondition const* met_condition() const;
  bool stalls();

  void BeginContact(b2Contact* contact) override { note_contact(*contact, true); }
  void EndContact(b2Contact* contact) override { note_contact(*contact, false); }
  void note_contact(b2Contact& contact, bool touching);

  std::shared_ptr<Blueprint const> blueprint_;
  Creature const& creature_;
  WorldSettings const& settings_;
  Mode mode_;
  std::vector<Part> parts_;
  std::vector<b2Joint*> joints_;
  std::vector<float> efforts_;     // Of the action under way, for each motor.
  double standing_ = 0;            // The last sum of the terms whose change is the reward.
  std::vector<double> standings_;  // The same for each term, while judging.
  float milestone_x_ = 0;
  int milestone_step_ = 0;
  std::vector<float> observation_;

  RandomSequence random_;
  Terrain terrain_;
  float ground_friction_ = 0;
  int first_edge_ = 0;  // The world holds the edges in [first_edge_, end_edge_).
  int end_edge_ = 0;
  std::vector<b2Body*> edges_;

  b2World world_;
};

}  // namespace yoke::physics
