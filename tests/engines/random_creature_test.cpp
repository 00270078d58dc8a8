#include <rapidcheck.h>

#include <random>

#include "scenes.hpp"

namespace yoke::engines {
namespace {

using watched::gravity;

// A tree of boxes and discs, on joints of every kind, that starts at rest above the ground.
class RandomCreature {
 public:
  explicit RandomCreature(unsigned seed, int most_bodies = 8) : random_(seed) {
    text =
        fmt::format("terrain.kind = '{}'\nreward.none.reads = 'one'\n", one_of({"flat", "rough"}));
    int const bodies = 2 + static_cast<int>(random_() % (most_bodies - 1));
    for (int body = 0; body < bodies; ++body) add_body(body);
    text += "body.b0.position = [6, 12]\n";
    for (int body = 1; body < bodies; ++body) add_joint(body);
  }

  // Replaces one number with another that may be out of bounds, or that makes a silly creature.
  void spoil() {
    std::size_t const at = text.find("= 0.", random_() % text.size());
    if (at == std::string::npos) return;
    text.replace(at + 2, text.find_first_of(",}\n", at) - at - 2,
                 one_of({"0", "-1", "1e-6", "1e-3", "50", "1e4", "1e30", "nan"}));
  }

  // Returns the energy of motion and height, divided by the weight: a height in metres.
  [[nodiscard]] double head(std::vector<float> const& observation) const {
    double energy = 0;
    double weight = 0;
    for (std::size_t body = 0; body < masses_.size(); ++body) {
      float const* const seen = &observation.at(4 * body);
      energy += masses_[body] * (gravity * seen[0] + (seen[1] * seen[1] + seen[2] * seen[2]) / 2) +
                inertias_[body] * seen[3] * seen[3] / 2;
      weight += masses_[body] * gravity;
    }
    return energy / weight;
  }

  std::string text;

 private:
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }

  std::string one_of(std::vector<std::string> const& options) {
    return options[random_() % options.size()];
  }

  void add_body(int body) {
    double const mass = between(0.3, 5);
    double const width = between(0.2, 1);
    double const height = between(0.2, 1);
    bool const round = random_() % 3 == 0;
    masses_.push_back(mass);
    inertias_.push_back(mass *
                        (round ? width * width / 8 : (width * width + height * height) / 12));
    text += round ? fmt::format("body.b{}.radius = {}\n", body, width / 2)
                  : fmt::format("body.b{}.box = [{}, {}]\n", body, width, height);
    text += fmt::format("body.b{}.mass = {}\n", body, mass);
    for (char const* const key : {"angle", "friction", "restitution"})
      text += fmt::format("body.b{}.{} = {}\n", body, key, between(0, 0.9));
    for (char const* const name : {"y", "vx", "vy", "spin"})
      text += fmt::format("sensor.b{0}_{1}.reads = 'b{0}.{1}'\n", body, name);
  }

  void add_joint(int child) {
    // The first has the motor that every task needs.
    std::string const kind =
        child == 1 ? "revolute" : one_of({"revolute", "revolute", "prismatic", "wheel", "weld"});
    text += fmt::format("joint.j{0} = {{kind = '{1}', parent = 'b{2}', child = 'b{0}'", child, kind,
                        random_() % child);
    for (char const* const anchor : {"parent_anchor", "child_anchor"}) {
      double const along = between(-0.4, 0.4);
      text += fmt::format(", {} = [{}, {}]", anchor, along, between(-0.4, 0.4));
    }
    if (kind == "prismatic" || (kind == "revolute" && random_() % 2 == 0))
      text += fmt::format(", limits = [-{0}, {0}]", between(0.1, 0.9));
    if (kind != "weld") text += fmt::format(", strength = {}", between(0.1, 1));
    text += "}\n";
  }

  std::mt19937 random_;
  std::vector<double> masses_, inertias_;
};

// Drops the creature, and returns what went wrong, or nothing.
std::string fault_in_drop(RandomCreature const& creature, Physics engine) {
  Trial const trial(task_in(engine, creature.text));
  double const start = creature.head(trial.after(0, 0));
  double now = start;
  for (int step = 0; step < 200; ++step) {
    now = creature.head(trial.after(1, 0));
    if (!(now <= start)) return fmt::format("it has gained {} m in step {}", now - start, step);
  }
  if (trial.episode->ending == physics::Ending::broken) return "it broke";
  return now < start - 1 ? "" : "it never landed";
}

void gains_no_energy(unsigned seed) {
  RandomCreature const creature(seed);
  RC_LOG() << creature.text;
  RC_ASSERT(fault_in_drop(creature, Physics::box2d).empty());
  RC_ASSERT(fault_in_drop(creature, Physics::batched).empty());
}

void is_refused_by_both_or_played_by_both(unsigned seed) {
  RandomCreature creature(seed);
  creature.spoil();
  RC_LOG() << creature.text;
  auto const refusal = [&](Physics engine) -> std::string {
    try {
      Trial(task_in(engine, creature.text)).after(100, 1);
      return "";
    } catch (InputError const& error) {
      return error.what();
    }
  };
  std::string const complaint = refusal(Physics::box2d);
  RC_ASSERT(refusal(Physics::batched) == complaint);
  RC_TAG(complaint.empty());
}

TEST(RandomCreatures, GainNoEnergyWithTheirMotorsOff) { EXPECT_TRUE(rc::check(gains_no_energy)); }

// One-way over-relaxed sweeps blow up the first five, and about one in thirty of the large ones.
TEST(RandomCreatures, WithManyJointsOnOneBodyAreStable) {
  for (unsigned const seed : {266, 396, 454, 478, 740})
    EXPECT_EQ(fault_in_drop(RandomCreature(seed), Physics::batched), "") << seed;
  for (unsigned seed = 0; seed < 300; ++seed)
    EXPECT_EQ(fault_in_drop(RandomCreature(seed, 21), Physics::batched), "") << seed;
}

TEST(RandomCreatures, AreRefusedByBothEnginesOrPlayedByBoth) {
  EXPECT_TRUE(rc::check(is_refused_by_both_or_played_by_both));
}

}  // namespace
}  // namespace yoke::engines
