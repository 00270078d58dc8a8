#pragma once

#include "model/rules.hpp"
#include "objects.hpp"

namespace yoke::engines {

// One episode of a creature.
class Box2dEpisode final : public physics::Episode, private b2ContactListener {
 public:
  Box2dEpisode(std::shared_ptr<model::ModelArrays const> arrays, RandomId const& id,
               physics::Mode mode);

  void step(float const* action);

  void observe(float* observation) const override;
  [[nodiscard]] physics::Scenery scenery() const override;
  [[nodiscard]] std::vector<physics::Pose> poses() const override;

  // model::Rules reads the world through these.
  static constexpr bool is_plain = false;
  [[nodiscard]] Body const& shape(int body) const { return body_plans_[body]; }
  [[nodiscard]] Point position(int body) const { return point_of(bodies_[body]->GetPosition()); }
  [[nodiscard]] float angle(int body) const { return bodies_[body]->GetAngle(); }
  [[nodiscard]] Point heading(int body) const {
    return point_of(bodies_[body]->GetTransform().q.GetXAxis());
  }
  [[nodiscard]] Point velocity(int body) const {
    return point_of(bodies_[body]->GetLinearVelocity());
  }
  [[nodiscard]] float spin(int body) const { return bodies_[body]->GetAngularVelocity(); }
  [[nodiscard]] model::Contacts contacts(int sensor) const { return contacts_[sensor]; }
  [[nodiscard]] float joint_position(int joint) const;
  [[nodiscard]] float joint_speed(int joint) const;

 private:
  static Point point_of(b2Vec2 vector) { return {vector.x, vector.y}; }
  model::Rules<Box2dEpisode> rules() {
    return {model_,
            terrain_.view,
            *this,
            {efforts_.data(), observation_.data(), terms_.data(), streaks_.data()},
            state_};
  }
  void build(RandomId const& id);
  void lay_ground_nearby();
  void act(float const* action);
  void step_world();

  void BeginContact(b2Contact* contact) override { note_contact(*contact, true); }
  void EndContact(b2Contact* contact) override { note_contact(*contact, false); }
  void note_contact(b2Contact& contact, bool begins);

  std::shared_ptr<model::ModelArrays const> arrays_;
  model::Model const& model_;
  std::vector<Body> body_plans_;  // These two are as this episode has scattered them.
  std::vector<Joint> joint_plans_;
  std::vector<b2Body*> bodies_;
  std::vector<model::Contacts> contacts_;
  std::vector<b2Joint*> joints_;
  std::vector<float> efforts_, observation_, streaks_;
  std::vector<double> terms_;
  model::EpisodeState state_;

  RandomSequence random_;
  model::HostTerrain terrain_;
  float ground_friction_ = 0;
  int first_edge_ = 0;  // The world holds the edges in [first_edge_, end_edge_).
  int end_edge_ = 0;
  std::vector<b2Body*> edges_;

  b2World world_;
};

}  // namespace yoke::engines
