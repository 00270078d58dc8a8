#pragma once

#include "model.hpp"
#include "terrain.hpp"

// Motors, readings, rewards and ends, for every engine. A kernel can call all of it.
namespace yoke::model {

struct Contacts {
  YOKE_INLINE void note(bool begins) {
    count += begins ? 1 : -1;
    ever = ever || begins;
    last_event = begins;
  }

  int count = 0;
  bool ever = false;
  bool last_event = false;  // Gymnasium's foot sensor reads this, and not the count.
};

// Calls note(sensor) for each contact sensor of two bodies. The ground is a partner below 0.
template <class Note>
YOKE_INLINE void for_contact_sensors(Model const& model, int body, int partner, Note const& note) {
  note(body);
  if (partner < 0) return;
  note(partner);
  for (int i = 0; i < model.watched.size; ++i) {
    if (model.watched[i].is(body, partner)) note(model.bodies.size + i);
  }
}

struct MotorCommand {
  YOKE_INLINE MotorCommand(Joint const& joint, float action) : effort(lesser(fabsf(action), 1)) {
    bool const by_torque = joint.control == Joint::Control::torque;
    speed = effort == 0 ? 0 : copysignf(by_torque ? joint.speed : joint.speed * effort, action);
    strength = by_torque ? joint.strength * effort : joint.strength;
  }

  float effort, speed, strength;
};

struct ThrusterCommand {
  YOKE_INLINE ThrusterCommand(Thruster const& thruster, float action)
      : effort(action < 0 && !thruster.reverses ? 0 : lesser(fabsf(action), 1)),
        force(copysignf(effort * thruster.strength, action)) {}

  float effort, force;
};

// An episode's arrays, which its engine owns.
template <class Floats = float*>
struct EpisodeArrays {
  Floats efforts;      // (motor), of the action under way
  Floats observation;  // (observation)
  // Model::terms sums, which start at 0, and then each term's last value. Training needs none.
  double* terms;
  Floats streaks = {};  // (end), the steps for which it has held
};

// What else it carries from step to step, apart from its physics.
struct EpisodeState {
  bool training;
  double reward = 0;
  int steps = 0;
  physics::Ending ending = physics::Ending::none;
  int end_condition = -1;
  double potential = 0;  // The last sum of the terms whose change is the reward.
  float milestone_x = 0;
  int milestone_step = 0;
};

// `World` is an engine's state. For a body it gives position(), angle(), heading() as a cosine and
// a sine, velocity(), spin() and shape(). It gives each sensor's contacts(), and a joint's
// joint_position() and joint_speed(). If World::is_plain, the creature must be plain too.
template <class World, class Floats = float*>
struct Rules {
  using Kind = Quantity::Kind;
  using Ending = physics::Ending;

  Model const& model;
  Terrain const& terrain;
  World const& world;
  EpisodeArrays<Floats> arrays;
  EpisodeState& state;

  // Call this once the opening step has been taken.
  YOKE_INLINE void start() const {
    if (!sense()) state.ending = Ending::broken;
    state.potential = sum_of_terms(true);
    state.milestone_x = lead_x();
    for (int i = 0; !World::is_plain && i < model.ends.size; ++i) arrays.streaks[i] = 0;
    for (int i = 0; !state.training && i < model.rewards.size; ++i)
      arrays.terms[model.terms + i] = model.rewards[i].change ? add_term(0, model.rewards[i]) : 0;
  }

  // Call this after each step of the physics. It observes, rewards, and may end the episode.
  YOKE_INLINE void post_step() const {
    ++state.steps;
    bool sound = sense();
    for (int i = 0; i < model.motors; ++i) sound = sound && !std::isnan(arrays.efforts[i]);
    state.ending = sound ? reward_step() : Ending::broken;
  }

  [[nodiscard]] YOKE_INLINE float read(Quantity quantity) const {
    int owner = quantity.owner;
    if constexpr (!World::is_plain) {
      if (quantity.kind == Kind::clock) return read_clock(quantity);
      bool const is_relative = quantity.from != Joint::world || quantity.kind == Kind::distance;
      if (is_relative && !quantity.is_contact()) return read_relative(quantity);
      for (int i = 0; is_relative && i < model.watched.size; ++i) {
        if (model.watched[i].is(quantity.owner, quantity.from)) owner = model.bodies.size + i;
      }
    }
    switch (quantity.kind) {
      case Kind::x:
        return world.position(owner).x;
      case Kind::y:
        return world.position(owner).y;
      case Kind::angle:
        return world.angle(owner);
      case Kind::vx:
        return world.velocity(owner).x;
      case Kind::vy:
        return world.velocity(owner).y;
      case Kind::spin:
        return world.spin(owner);
      case Kind::height:
        return height_of(owner);
      case Kind::contact:
        return world.contacts(owner).count > 0 ? 1 : 0;
      case Kind::touched:
        return world.contacts(owner).ever ? 1 : 0;
      case Kind::last_contact:
        return world.contacts(owner).last_event ? 1 : 0;
      case Kind::position:
        return world.joint_position(owner);
      case Kind::speed:
        return world.joint_speed(owner);
      case Kind::time:
        return static_cast<float>(state.steps) * model.step_seconds;
      default:
        return 1;
    }
  }

 private:
  [[nodiscard]] YOKE_INLINE float lead_x() const {
    return world.position(World::is_plain ? 0 : model.lead).x;
  }

  [[nodiscard]] YOKE_INLINE float height_of(int body) const {
    return world.position(body).y - terrain.height_at(world.position(body).x);
  }

  [[nodiscard]] YOKE_INLINE float read_clock(Quantity const& clock) const {
    constexpr double full_turn = 6.283185307179586;
    double const turns = state.steps * double{model.step_seconds} / clock.period;
    return static_cast<float>(
        math::precise_direction(full_turn * (turns - floor(turns)) + clock.phase).sin);
  }

  [[nodiscard]] YOKE_INLINE float read_relative(Quantity const& quantity) const {
    Kind const kind = quantity.kind;
    int const owner = quantity.owner;
    int const from = quantity.from;
    if (kind == Kind::angle) return world.angle(owner) - world.angle(from);
    if (kind == Kind::spin) return world.spin(owner) - world.spin(from);
    if (kind == Kind::height) return height_of(owner) - height_of(from);
    Point apart =
        kind == Kind::vx || kind == Kind::vy
            ? world.velocity(owner) - world.velocity(from)
            : world.position(owner) - (from == Joint::world ? Point() : world.position(from));
    if (kind == Kind::distance) return sqrtf(dot(apart, apart));
    if (quantity.turns) apart = unrotated(apart, world.heading(from));
    return kind == Kind::x || kind == Kind::vx ? apart.x : apart.y;
  }

  YOKE_INLINE void cast_rays(Sensor const& sensor, int first) const {
    Point const* const rays = &model.rays[first];
    Point const turn = world.heading(sensor.reads.owner);
    auto const ray_at = [&](int i) {
      Point const ray = rays[i];
      return sensor.turns ? rotated(ray, turn) : ray;
    };
    Point const origin = world.position(sensor.reads.owner);
    Floats const shares = arrays.observation + first;
    if (World::is_plain || sensor.sees_terrain) {
      terrain.scan(origin, ray_at, sensor.rays, sensor.range, shares);
    } else {
      for (int i = 0; i < sensor.rays; ++i) shares[i] = 1;
    }
    if constexpr (!World::is_plain) {
      for (BodySet left = sensor.sees; left != 0;) {
        int const body = math::highest_bit(left);
        left &= ~only(body);
        Point const heading = world.heading(body);
        Point const start = unrotated(origin - world.position(body), heading);
        for (int i = 0; i < sensor.rays; ++i) {
          shares[i] = lesser(shares[i],
                             share_before(world.shape(body), start, unrotated(ray_at(i), heading)));
        }
      }
    }
  }

  // Returns false if anything is not finite.
  [[nodiscard]] YOKE_INLINE bool sense() const {
    bool finite = true;
    int next = 0;
    for (Sensor const sensor : model.sensors) {
      bool const has_rays = sensor.reads.kind == Kind::rays;
      if (has_rays) cast_rays(sensor, next);
      for (int const end = next + sensor.rays; next < end; ++next) {
        float const scaled =
            sensor.scale * (has_rays ? arrays.observation[next] : read(sensor.reads));
        float const value = (sensor.per == 1 ? scaled : scaled / sensor.per) + sensor.offset;
        arrays.observation[next] = value;
        finite = finite && std::isfinite(value);
      }
    }
    for (int i = 0; i < model.bodies.size; ++i)
      finite = finite && std::isfinite(world.position(i).x + world.position(i).y);
    return finite;
  }

  [[nodiscard]] YOKE_INLINE double add_term(double sum, RewardTerm const& term) const {
    bool const is_effort = term.reads.kind == Kind::effort;
    double const weight = state.training ? term.weight * term.training_factor : term.weight;
    for (int i = 0; i < (is_effort ? model.motors : 1); ++i) {
      double const off = (is_effort ? arrays.efforts[i] : read(term.reads)) - term.about;
      sum += weight * (term.form == RewardTerm::Form::plain ? off
                       : term.form == RewardTerm::Form::abs ? fabs(off)
                                                            : off * off);
    }
    return sum;
  }

  [[nodiscard]] YOKE_INLINE double sum_of_terms(bool change) const {
    double sum = 0;
    for (RewardTerm const& term : model.rewards) {
      if (term.change == change) sum = add_term(sum, term);
    }
    return sum;
  }

  YOKE_INLINE void earn_once(double amount, int term) const {
    state.reward += amount;
    if (!state.training && amount != 0) arrays.terms[term] += amount;
  }

  [[nodiscard]] YOKE_INLINE bool is_beyond(EndCondition const& bounds) const {
    float const reading = read(bounds.reads);
    return !(reading >= bounds.below && reading <= bounds.above);
  }

  // Returns the end condition that is met, or -1. A fall goes before a goal.
  [[nodiscard]] YOKE_INLINE int met_condition() const {
    std::uint64_t unmet_clauses = 0;
    for (int i = 0; !World::is_plain && i < model.clauses.size; ++i) {
      if (!is_beyond(model.clauses[i])) unmet_clauses |= std::uint64_t{1} << i;
    }
    int met = -1;
    for (int i = 0; i < model.ends.size; ++i) {
      EndCondition const& end = model.ends[i];
      bool is_met = is_beyond(end);
      if constexpr (!World::is_plain) {
        arrays.streaks[i] =
            is_met && (end.clauses & unmet_clauses) == 0 ? arrays.streaks[i] + 1 : 0;
        is_met = arrays.streaks[i] >= static_cast<float>(end.steps);
      }
      if (!is_met) continue;
      if (!end.is_goal) return i;
      if (met < 0) met = i;
    }
    return met;
  }

  [[nodiscard]] YOKE_INLINE Ending reward_step() const {
    int const met = state.end_condition = met_condition();
    if (met >= 0 && !model.ends[met].is_goal) {
      earn_once(state.training ? -model.world.training_fall_penalty : -model.fall_penalty,
                model.fall_term);
      return Ending::fell;
    }
    double const previous = state.potential;
    state.potential = sum_of_terms(true);
    state.reward += state.potential - previous + sum_of_terms(false);
    for (int i = 0; !state.training && i < model.rewards.size; ++i) {
      double const value = add_term(0, model.rewards[i]);
      arrays.terms[i] += value - arrays.terms[model.terms + i];
      if (model.rewards[i].change) arrays.terms[model.terms + i] = value;
    }
    if (met >= 0) {
      earn_once(model.ends[met].bonus, model.goal_term);
      return Ending::finished;
    }
    for (int const body : model.kept_on_terrain) {
      if (model.terrain.spans(world.position(body).x)) continue;
      charge_remaining_steps();
      return Ending::off_terrain;
    }
    if (state.steps >= model.world.steps) return Ending::out_of_time;
    return stalls() ? Ending::stalled : Ending::none;
  }

  // Otherwise the terrain's end would be a way out of a costly episode. The steps that are left
  // count as if everything stood still, with the motors off.
  YOKE_INLINE void charge_remaining_steps() const {
    auto const charge = [&](RewardTerm const& term) {
      Kind const kind = term.reads.kind;
      bool const moves = term.change || kind == Kind::effort || kind == Kind::speed ||
                         kind == Kind::clock || (kind >= Kind::vx && kind <= Kind::spin);
      return moves ? 0 : add_term(0, term) * (model.world.steps - state.steps);
    };
    double total = 0;
    for (RewardTerm const& term : model.rewards) total += charge(term);
    if (total >= 0) return;
    state.reward += total;
    for (int i = 0; !state.training && i < model.rewards.size; ++i)
      arrays.terms[i] += charge(model.rewards[i]);
  }

  [[nodiscard]] YOKE_INLINE bool stalls() const {
    if (!state.training || model.world.stall_steps == 0) return false;
    if (float const x = lead_x(); x >= state.milestone_x + model.world.stall_distance) {
      state.milestone_x = x;
      state.milestone_step = state.steps;
    }
    return state.steps - state.milestone_step >= model.world.stall_steps;
  }
};

}  // namespace yoke::model
