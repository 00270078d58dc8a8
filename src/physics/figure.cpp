#include "figure.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "creature_deck.hpp"
#include "geometry.hpp"
#include "luck.hpp"
#include "skeleton.hpp"

namespace yoke::physics {

using Kind = Quantity::Kind;

namespace {
constexpr char const* fall_term = "fall_penalty";
constexpr char const* goal_term = "goal_bonus";
}  // namespace

std::vector<std::string> reward_term_names(Creature const& creature) {
  std::vector<std::string> names = names_of(creature.rewards);
  auto const& ends = creature.ends;
  if (std::any_of(ends.begin(), ends.end(), [](auto const& end) { return !end.is_goal; }))
    names.emplace_back(fall_term);
  if (std::any_of(ends.begin(), ends.end(), [](auto const& end) { return end.bonus != 0; }))
    names.emplace_back(goal_term);
  return names;
}

Blueprint::Blueprint(Creature adult)
    : creature(std::move(adult)),
      extents(extents_of(creature)),
      kept_on_terrain(bodies_kept_on_terrain(creature)),
      term_names(reward_term_names(creature)),
      observations(creature.observations()) {
  for (Sensor const& sensor : creature.sensors) rays.push_back(rays_of(sensor));
}

Figure::Figure(std::shared_ptr<Blueprint const> blueprint, WorldSettings const& settings,
               RandomId const& id, Mode mode)
    : blueprint_(std::move(blueprint)),
      creature_(blueprint_->creature),
      settings_(settings),
      mode_(mode),
      efforts_(creature_.motors()),
      observation_(blueprint_->observations),
      random_(id),
      terrain_(creature_.terrain, random_),
      edges_(creature_.terrain.points - 1),
      world_({0, -creature_.gravity}) {
  world_.SetContinuousPhysics(settings.continuous);
  world_.SetContactListener(this);
  build(id);
  lay_ground_nearby();
  // The episode opens after one step with slack motors, in which the joints snap together.
  world_.Step(creature_.step_seconds, settings.velocity_iterations, settings.position_iterations);
  if (!sense()) ending = Ending::broken;
  standing_ = sum_of_terms(true);
  milestone_x_ = read({Kind::x, 0});
  if (mode != Mode::judging) return;
  reward_terms.resize(blueprint_->term_names.size());
  for (RewardTerm const& term : creature_.rewards)
    standings_.push_back(term.change ? add_term(0, term) : 0);
}

void Figure::build(RandomId const& id) {
  RandomSequence luck(id, luck::build);
  float const mass = luck.uniform(creature_.mass_factor.low, creature_.mass_factor.high);
  float const friction =
      luck.uniform(creature_.friction_factor.low, creature_.friction_factor.high);
  ground_friction_ = creature_.terrain.friction * friction;
  for (Body const& body : creature_.bodies) {
    b2Body* const made = add_body(world_, body, static_cast<int>(parts_.size()), mass, friction);
    if (body.push > 0) made->ApplyForceToCenter({random_.uniform(-body.push, body.push), 0}, true);
    parts_.push_back({made});
  }
  for (Joint const& joint : creature_.joints) {
    b2BodyDef const post;
    b2Body* const parent =
        joint.parent == Joint::world ? world_.CreateBody(&post) : parts_[joint.parent].body;
    joints_.push_back(add_joint(joint, parent, parts_[joint.child].body));
  }
}

// Box2D visits every body at every step, so the world holds only ground that the creature can
// reach. A block belongs to the edge where it starts.
void Figure::lay_ground_nearby() {
  constexpr int slack = 2;  // Edges kept further out, so that swaying does not rebuild them.
  float left = std::numeric_limits<float>::max();
  float right = -left;
  for (auto const& [body, reach] : blueprint_->extents) {
    float const x = parts_[body].body->GetPosition().x;
    left = std::min(left, x - (reach + b2_maxTranslation));
    right = std::max(right, x + (reach + b2_maxTranslation));
  }
  int const behind = terrain_.blocks().empty() ? 0 : Terrain::widest_block - 1;
  int const first = std::max(terrain_.edge_at(left) - behind, 0);
  int const end = terrain_.edge_at(right) + 1;
  auto const lay = [&](int i) {
    edges_[i] = add_edge(world_, terrain_.point(i), terrain_.point(i + 1), ground_friction_);
    for (Terrain::Block const& block : terrain_.blocks()) {
      if (block.edge == i) add_block(*edges_[i], block, ground_friction_);
    }
  };
  while (end_edge_ < end) lay(end_edge_++);
  while (first_edge_ > first) lay(--first_edge_);
  while (end_edge_ > end + slack) world_.DestroyBody(edges_[--end_edge_]);
  while (first_edge_ < first - slack) world_.DestroyBody(edges_[first_edge_++]);
}

void Figure::act(float const* action) {
  float* next_effort = efforts_.data();
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    Joint const& joint = creature_.joints[i];
    if (!joint.has_motor()) continue;
    float const wish = *action++;
    float const effort = *next_effort++ = std::min(std::abs(wish), 1.0F);
    if (std::isnan(effort)) continue;  // judge() ends the episode; Box2D must not see it.
    bool const by_torque = joint.control == Joint::Control::torque;
    float const speed = std::copysign(by_torque ? joint.speed : joint.speed * effort, wish);
    as_its_kind(joint.kind, joints_[i], [&](auto& motor) {
      motor.SetMotorSpeed(effort == 0 ? 0 : speed);
      set_strength(motor, by_torque ? joint.strength * effort : joint.strength);
    });
  }
}

void Figure::note_contact(b2Contact& contact, bool touching) {
  for (b2Fixture* const fixture : {contact.GetFixtureA(), contact.GetFixtureB()}) {
    std::uintptr_t const number = fixture->GetBody()->GetUserData().pointer;
    if (number == 0) continue;
    Part& part = parts_[number - 1];
    part.contacts += touching ? 1 : -1;
    part.touched = part.touched || touching;
    part.last_contact = touching;
  }
}

inline float Figure::read(Quantity quantity) const {
  auto const [kind, owner] = quantity;
  switch (kind) {
    case Kind::x:
      return parts_[owner].body->GetPosition().x;
    case Kind::y:
      return parts_[owner].body->GetPosition().y;
    case Kind::angle:
      return parts_[owner].body->GetAngle();
    case Kind::vx:
      return parts_[owner].body->GetLinearVelocity().x;
    case Kind::vy:
      return parts_[owner].body->GetLinearVelocity().y;
    case Kind::spin:
      return parts_[owner].body->GetAngularVelocity();
    case Kind::height: {
      b2Vec2 const position = parts_[owner].body->GetPosition();
      return position.y - terrain_.height_at(position.x);
    }
    case Kind::contact:
      return parts_[owner].contacts > 0 ? 1 : 0;
    case Kind::touched:
      return parts_[owner].touched ? 1 : 0;
    case Kind::last_contact:
      return parts_[owner].last_contact ? 1 : 0;
    case Kind::position:
      return as_its_kind(creature_.joints[owner].kind, joints_[owner],
                         [](auto const& joint) { return position_of(joint); });
    case Kind::speed:
      return as_its_kind(creature_.joints[owner].kind, joints_[owner],
                         [](auto const& joint) { return speed_of(joint); });
    case Kind::time:
      return static_cast<float>(steps) * creature_.step_seconds;
    default:
      return 1;
  }
}

void Figure::scan(Sensor const& sensor, std::vector<Point> const& rays, float* fraction) const {
  b2Transform const& pose = parts_[sensor.reads.owner].body->GetTransform();
  Point const origin{pose.p.x, pose.p.y};
  if (!sensor.turns) return terrain_.scan(origin, rays.data(), sensor.rays, sensor.range, fraction);
  thread_local std::vector<Point> carried;
  carried.clear();
  for (Point const ray : rays) {
    b2Vec2 const end = b2Mul(pose.q, {ray.x, ray.y});
    carried.push_back({end.x, end.y});
  }
  terrain_.scan(origin, carried.data(), sensor.rays, sensor.range, fraction);
}

// False if anything is not finite.
bool Figure::sense() {
  float* next = observation_.data();
  for (std::size_t i = 0; i < creature_.sensors.size(); ++i) {
    Sensor const& sensor = creature_.sensors[i];
    if (sensor.reads.kind == Kind::rays) {
      scan(sensor, blueprint_->rays[i], next);
    } else {
      *next = read(sensor.reads);
    }
    for (int ray = 0; ray < sensor.rays; ++ray, ++next)
      *next = sensor.scale * *next / sensor.per + sensor.offset;
  }
  return std::all_of(
             parts_.begin(), parts_.end(),
             [](Part const& part) {
               return std::isfinite(part.body->GetPosition().x + part.body->GetPosition().y);
             }) &&
         std::all_of(observation_.data(), next, [](float value) { return std::isfinite(value); });
}

inline double Figure::add_term(double sum, RewardTerm const& term) const {
  auto const add = [&](double reading) {
    double const off = reading - term.about;
    sum += term.weight * (term.form == RewardTerm::Form::plain ? off
                          : term.form == RewardTerm::Form::abs ? std::abs(off)
                                                               : off * off);
  };
  if (term.reads.kind == Kind::effort) {
    std::for_each(efforts_.begin(), efforts_.end(), add);
  } else {
    add(read(term.reads));
  }
  return sum;
}

double Figure::sum_of_terms(bool change) const {
  double sum = 0;
  for (RewardTerm const& term : creature_.rewards) {
    if (term.change == change) sum = add_term(sum, term);
  }
  return sum;
}

void Figure::itemise_step() {
  for (std::size_t i = 0; i < standings_.size(); ++i) {
    double const value = add_term(0, creature_.rewards[i]);
    reward_terms[i] += value - standings_[i];
    if (creature_.rewards[i].change) standings_[i] = value;
  }
}

void Figure::earn_once(double amount, char const* term) {
  reward += amount;
  if (mode_ != Mode::judging || amount == 0) return;
  auto const& names = blueprint_->term_names;
  reward_terms[std::find(names.begin(), names.end(), term) - names.begin()] += amount;
}

bool Figure::is_off_terrain() const {
  auto const& bodies = blueprint_->kept_on_terrain;
  return std::any_of(bodies.begin(), bodies.end(), [&](int body) {
    return !creature_.terrain.spans(parts_[body].body->GetPosition().x);
  });
}

// Otherwise the edge would be a way out of a costly episode. The steps that are left go as if all
// stood still, with the motors off.
void Figure::charge_remaining_steps() {
  std::vector<double> charges;
  for (RewardTerm const& term : creature_.rewards) {
    Kind const kind = term.reads.kind;
    bool const moves = term.change || kind == Kind::effort || kind == Kind::speed ||
                       (kind >= Kind::vx && kind <= Kind::spin);
    charges.push_back(moves ? 0 : add_term(0, term) * (settings_.steps - steps));
  }
  double const total = std::accumulate(charges.begin(), charges.end(), 0.0);
  if (total >= 0) return;
  reward += total;
  for (std::size_t i = 0; i < standings_.size(); ++i) reward_terms[i] += charges[i];
}

// A fall goes before a goal.
EndCondition const* Figure::met_condition() const {
  EndCondition const* met = nullptr;
  for (EndCondition const& condition : creature_.ends) {
    float const reading = read(condition.reads);
    if (reading >= condition.below && reading <= condition.above) continue;
    if (!condition.is_goal) return &condition;
    if (met == nullptr) met = &condition;
  }
  return met;
}

bool Figure::stalls() {
  if (mode_ != Mode::training || settings_.stall_steps == 0) return false;
  float const x = read({Kind::x, 0});
  if (x >= milestone_x_ + settings_.stall_distance) {
    milestone_x_ = x;
    milestone_step_ = steps;
  }
  return steps - milestone_step_ >= settings_.stall_steps;
}

void Figure::judge() {
  ++steps;
  if (!sense() || std::any_of(efforts_.begin(), efforts_.end(),
                              [](float effort) { return std::isnan(effort); })) {
    ending = Ending::broken;
    return;
  }
  EndCondition const* const met = met_condition();
  if (met != nullptr) end_condition = static_cast<int>(met - creature_.ends.data());
  if (met != nullptr && !met->is_goal) {
    earn_once(mode_ == Mode::training ? -settings_.training_fall_penalty : -creature_.fall_penalty,
              fall_term);
    ending = Ending::fell;
    return;
  }
  double const previous = standing_;
  standing_ = sum_of_terms(true);
  reward += standing_ - previous + sum_of_terms(false);
  itemise_step();
  if (met != nullptr) {
    earn_once(met->bonus, goal_term);
    ending = Ending::finished;
  } else if (is_off_terrain()) {
    charge_remaining_steps();
    ending = Ending::off_terrain;
  } else if (steps >= settings_.steps) {
    ending = Ending::out_of_time;
  } else if (stalls()) {
    ending = Ending::stalled;
  } else {
    lay_ground_nearby();
  }
}

void Figure::observe(float* observation) const {
  std::copy(observation_.begin(), observation_.end(), observation);
}

Scenery Figure::scenery() const {
  Scenery scenery;
  scenery.step_seconds = creature_.step_seconds;
  scenery.ground = terrain_.points();
  for (Body const& body : creature_.bodies) scenery.bodies.push_back(outline_of(body));
  for (Terrain::Block const& block : terrain_.blocks())
    scenery.obstacles.push_back(block.corners());
  return scenery;
}

std::vector<Pose> Figure::poses() const {
  std::vector<Pose> poses;
  for (Part const& part : parts_) {
    b2Vec2 const position = part.body->GetPosition();
    poses.push_back({{position.x, position.y}, part.body->GetAngle()});
  }
  return poses;
}

}  // namespace yoke::physics
