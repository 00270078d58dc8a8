// The fused kernel against its serial reference, which is the same engine in a host's plain loop.
#include <gtest/gtest.h>

#include <set>

#include "engines/chain.hpp"
#include "support/samples.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/core/kokkos.hpp"
#include "yoke/evolution/batched.hpp"

namespace yoke::evolution {
namespace {

using physics::Ending;

std::shared_ptr<Evaluator> evaluator_of(std::string const& text, int slots = Schedule::automatic) {
  io::Deck deck(text, "deck");
  model::Creature const creature = model::read_creature(deck);
  model::WorldSettings const world = read_world(deck, creature);
  return make_batched_evaluator(creature, world, model::read_randomization(deck), {-1, slots});
}

// Returns the kernel's outcomes. `padding` floats follow each genome.
std::vector<Outcome> expect_serial_bits(Evaluator& evaluator, neural::Shape shape, int count,
                                        int padding = 0, bool eases = false) {
  shape.inputs = evaluator.task.observations;
  shape.outputs = evaluator.task.actions;
  std::mt19937 random(3);
  Genomes on_host;
  std::vector<float> rows;
  constexpr int genomes = 5;
  int const stride = round_up(shape.genes() + evaluator.task.body_genes, 4) + padding;
  for (int i = 0; i < genomes; ++i) {
    neural::Policy& policy = on_host.policies.emplace_back(test::random_policy(random, shape));
    policy.mean = on_host.policies[0].mean;
    policy.scale = on_host.policies[0].scale;
    policy.body = test::uniform_values(random, evaluator.task.body_genes, -2, 2);
    rows.insert(rows.end(), policy.genome.begin(), policy.genome.end());
    rows.insert(rows.end(), policy.body.begin(), policy.body.end());
    rows.resize(std::size_t{1} * (i + 1) * stride);
  }
  std::vector<Trial> trials(count);
  for (std::uint32_t i = 0; i < trials.size(); ++i) {
    Purpose const purpose = i % 3 == 0 ? Purpose::test_episode : Purpose::training_episode;
    trials[i] = {static_cast<int>(i % genomes), {7, purpose, 2, i}, i % 4 != 0};
    if (eases && purpose == Purpose::training_episode)
      trials[i].easing = {0.1F * static_cast<float>(i % 11), static_cast<int>(1 + 9 * i)};
  }
  auto const on_device = copied(Exec(), "yoke::test::genomes", rows);
  auto fused =
      evaluator.evaluate({{on_host.policies[0]}, on_device.data(), genomes, stride}, trials);
  auto const serial = evaluator.evaluate(on_host, trials);
  auto const facts = [](Outcome const& one) {
    return std::tuple(one.reward, one.steps, one.ending, one.end_condition, one.reward_terms,
                      one.observation_sums);
  };
  for (int i = 0; i < count && !testing::Test::HasFailure(); ++i)
    EXPECT_EQ(facts(fused.at(i)), facts(serial.at(i))) << test::describe(shape) << ", trial " << i;
  return fused;
}

neural::Shape const small = {neural::Cell::rnn, 0, 8, 0};

TEST(Fused, EveryCreatureGetsTheSerialBits) {
  std::string const varied =
      "\ntask.steps = 150\n"
      "vary = {mass = [0.8, 1.2], friction = [0.5, 2], noise = [0, 0.1], delay = [0, 3]}";
  for (std::string const name : {"walker", "hardcore", "hopper", "quadruped", "worm", "car",
                                 "cartpole", "reacher", "lander", "pusher"}) {
    SCOPED_TRACE(name);
    expect_serial_bits(*evaluator_of(fmt::format("task.creature = '{}'{}", name, varied)), small,
                       40);
  }
  expect_serial_bits(*evaluator_of("task.creature = 'hardcore'\nterrain.level_points = 9"), small,
                     40);
  expect_serial_bits(
      *evaluator_of("task.velocity_iterations = 8\ntask.continuous = false" + varied), small, 20);
  expect_serial_bits(*evaluator_of(engines::chain_of(12, true) + varied), small, 20);
  expect_serial_bits(*evaluator_of(engines::chain_of(64, true) + varied), small, 10);
}

// The serial loop is never the plain variant, so this fails if a kernel takes one of them for
// plain.
TEST(Fused, EachAdditionToTheWalkerGetsTheSerialBits) {
  for (char const* const addition :
       {"body.hull.linear_damping = 1", "body.hull.angular_damping = 1",
        "body.hull.collides = true", "body.hull.grow_x = [1, 2]", "body.hull.scatter_y = [0, 1]",
        "terrain.slope = 0.2", "body.post = {radius = 0.5, position = [4.5, 3.2], static = true}",
        "thruster.jet = {body = 'hull', strength = 50}",
        "joint.rope = {kind = 'spring', parent = 'world', child = 'hull', parent_anchor = [4, 9]}",
        "joint.splint = {kind = 'weld', parent = 'thigh1', child = 'shank1'}",
        "sensor.beat.reads = 'clock'", "sensor.far = {reads = 'hull.distance', from = 'world'}",
        "reward.stride = {reads = 'shank1.x', from = 'shank2'}",
        "sensor.eye = {reads = 'hull.rays', sees = 'shank1'}",
        "end.late = {reads = 'time', above = 0.1, steps = 5}",
        "end.a = {reads='time', above=0.1, also='b'}\nend.b = {reads='time', above=0.3}"}) {
    SCOPED_TRACE(addition);
    std::string const walker = "task = {creature = 'walker', steps = 40}\n";
    expect_serial_bits(*evaluator_of(walker + addition), small, 6);
  }
}

TEST(Fused, EveryCellGetsTheSerialBits) {
  auto const evaluator = evaluator_of("task.steps = 25");
  for (neural::Shape const& shape : test::awkward_shapes())
    expect_serial_bits(*evaluator, shape, 6);
  for (int const padding : {0, 1})
    expect_serial_bits(*evaluator, {neural::Cell::gru, 0, 4, 0}, 6, padding);
}

TEST(Fused, EasedEpisodesGetTheSerialBits) {
  auto const evaluator = evaluator_of("task.creature = 'hardcore'\nterrain.level_points = 9");
  auto const eased = expect_serial_bits(*evaluator, small, 20, 0, true);
  auto const real = expect_serial_bits(*evaluator, small, 20);
  EXPECT_EQ(std::pair(eased[1].steps, eased[1].ending), std::pair(10, Ending::out_of_time));
  EXPECT_NE(eased[19].reward, real[19].reward);
  EXPECT_EQ(eased[18].reward, real[18].reward);
}

TEST(Fused, LanesAndTheirRefillingChangeNothing) {
  for (int const slots : {1, 5})
    expect_serial_bits(*evaluator_of("task.steps = 90", slots), small, 30);
  expect_serial_bits(*evaluator_of("task = {steps = 90, lockstep = false}"), small, 30);
  // So many fill a GPU's warps, and some have to wait for a lane.
  expect_serial_bits(*evaluator_of("task = {creature = 'cartpole', steps = 30}"), small, 50'000);
}

TEST(Fused, ABrokenEpisodeHarmsNoNeighbour) {
  // The push is random, so that only some of the worlds explode.
  auto const evaluator = evaluator_of(engines::chain_of(3, false) + R"(
task.steps = 10
body.spark = {radius = 1, position = [0, 50], mass = 1e-3, push = 1e6}
)");
  std::multiset<Ending> endings;
  for (Outcome const& outcome : expect_serial_bits(*evaluator, small, 5000)) {
    endings.insert(outcome.ending);
    EXPECT_EQ(outcome.reward == evaluator->task.worst_reward, outcome.ending == Ending::broken);
  }
  EXPECT_GT(endings.count(Ending::broken), 2000);
  EXPECT_GT(endings.count(Ending::out_of_time), 2000);
}

// An H100 and an x86-64 core both gave this digest.
TEST(Fused, AnyMachineGetsTheKeptBits) {
  Digest digest;
  for (std::string const name : {"hardcore", "hopper", "worm", "car"}) {
    auto const evaluator = evaluator_of("task = {steps = 300, creature = '" + name + "'}");
    for (Outcome const& outcome : expect_serial_bits(*evaluator, small, 20))
      digest.add(&outcome.reward, 1);
  }
  EXPECT_EQ(digest.hex(), "24a4f9677027f9a1");
}

TEST(Fused, GenomesThatDoNotFitAreRefused) {
  auto const evaluator = evaluator_of("");
  std::mt19937 random(1);
  neural::Policy const policy = test::random_policy(random, {neural::Cell::rnn, 24, 0, 4});
  auto const rows = copied(Exec(), "yoke::test::genomes", policy.genome);
  EXPECT_EQ(evaluator->evaluate({{policy}, rows.data(), 1, 100}, {{0, {}}}).size(), 1);
  EXPECT_THROW(evaluator->evaluate({{policy}, rows.data(), 1, 100}, {{1, {}}}),
               std::invalid_argument);
  EXPECT_THROW(evaluator->evaluate({{policy}, rows.data(), 1, 99}, {{0, {}}}),
               std::invalid_argument);
}

}  // namespace
}  // namespace yoke::evolution
