#include <gmock/gmock.h>

#include <numeric>

#include "serial.hpp"
#include "support/samples.hpp"
#include "wirings.hpp"

namespace yoke::neural {
namespace {

constexpr auto all_values = {Values::int16, Values::int8, Values::float32};
constexpr auto all_activations = {Activation::linear, Activation::tanh, Activation::relu,
                                  Activation::threshold};

// Runs every layout and both shapes of kernel. Returns the layouts that were used.
template <class Made>
std::vector<Layout> expect_serial(Made const& made, Wiring const& wiring, SparseSettings settings,
                                  int steps, std::vector<float> start = {}) {
  std::mt19937 random(5);
  if (start.empty()) start = test::uniform_values(random, wiring.neurons() * settings.batch, -1, 1);
  int const width =
      static_cast<int>(settings.inputs.size()) * (settings.shared_feed ? 1 : settings.batch);
  auto const feed =
      test::uniform_values(random, (steps - 1) * width, -1, 1);  // The last gets none.

  std::optional<SerialNetwork> serial;
  std::vector<Layout> used;
  for (Layout const layout : {Layout::slices, Layout::tiles, Layout::resident, Layout::bins}) {
    for (bool const gpu_kernels : {false, true}) {
      settings.layout = layout;
      settings.gpu_kernels = gpu_kernels;
      auto const network = make_network(made, settings);
      if (network->facts().layout != layout) break;
      if (gpu_kernels) used.push_back(layout);
      if (!serial) {
        serial.emplace(wiring, settings, network->facts().scales).set_values(start);
        for (int i = 0; i < steps; ++i)
          serial->step(i + 1 < steps ? feed.data() + i * width : nullptr);
      }
      network->set_values(start);
      Trace const trace = network->advance(steps, feed, {1});
      EXPECT_TRUE(network->values() == serial->values && trace.outputs == serial->outputs)
          << values_names[static_cast<int>(settings.values)] << ' '
          << activation_names[static_cast<int>(settings.activation)] << ' '
          << layout_names[static_cast<int>(layout)] << (gpu_kernels ? " as on a GPU" : "")
          << ", batch " << settings.batch << ", neurons " << wiring.neurons();
    }
  }
  return used;
}

std::vector<Layout> expect_serial(Wiring const& wiring, SparseSettings const& settings, int steps,
                                  std::vector<float> const& start = {}) {
  return expect_serial(wiring, wiring, settings, steps, start);
}

SparseSettings with_ports(std::mt19937& random, Values values, int neurons) {
  SparseSettings settings;
  settings.values = values;
  settings.bias = test::uniform_values(random, neurons, -0.2F, 0.2F);
  settings.inputs = {neurons / 2, 3, 40};  // The first is the huge row.
  settings.outputs = {neurons - 1, 3, neurons / 2};
  return settings;
}

TEST(Sparse, EveryLayoutIsSerialOnAnAwkwardNetwork) {
  std::mt19937 random(1);
  Wiring const wiring = awkward_network(random, 701, 80'000);
  for (Values const values : all_values) {
    for (Activation const activation : all_activations) {
      SparseSettings settings = with_ports(random, values, wiring.neurons());
      settings.activation = activation;
      EXPECT_EQ(expect_serial(wiring, settings, 4).size(), values == Values::float32 ? 3U : 4U);
    }
  }
}

TEST(Sparse, PublishedMatricesAreSerial) {
  auto const wirings = published_wirings();
  if (wirings.empty()) GTEST_SKIP() << "YOKE_TEST_DATA is not set";
  for (Wiring const& wiring : wirings) {
    for (Values const values : all_values) {
      for (Activation const activation : all_activations)
        expect_serial(wiring, {values, activation}, 3);
    }
  }
}

// Long enough for graphs, from either side of the values.
TEST(Sparse, ManyStepsFeedAndRecordInOrder) {
  std::mt19937 random(2);
  Wiring const wiring = awkward_network(random, 2500, 8200);
  for (Values const values : all_values)
    expect_serial(wiring, with_ports(random, values, 2500), 150);
}

TEST(Sparse, ABatchIsItsMembers) {
  std::mt19937 random(3);
  Wiring const wiring = awkward_network(random, 150, 9000);
  for (Values const values : all_values) {
    for (int const batch : {2, 11, 33, 150}) {
      SparseSettings settings = with_ports(random, values, wiring.neurons());
      settings.batch = batch;
      settings.shared_feed = batch == 11;
      EXPECT_THAT(expect_serial(wiring, settings, 3), testing::ElementsAre(Layout::slices));
    }
  }
}

TEST(Sparse, OutputsThatPassTheDevicesTableComeInRounds) {
  std::mt19937 random(4);
  Wiring const wiring = written_out({1, 64, 1, 2, 2});
  SparseSettings settings = with_ports(random, Values::float32, 64);
  settings.batch = 8192;
  settings.shared_feed = false;
  settings.outputs.resize(64);
  std::iota(settings.outputs.begin(), settings.outputs.end(), 0);
  expect_serial(wiring, settings, 9);
}

TEST(Sparse, SeparateNetworksAreFoundAndStayResident) {
  std::mt19937 random(6);
  Wiring wiring;
  for (int i = 0; i < 150; ++i) add_awkward_network(wiring, random, 1 + i * 37 % 400, i % 3 * 100);
  add_awkward_network(wiring, random, 3000, 200);
  ASSERT_GT(wiring.neurons(), 30'000);  // More than any one team holds.
  for (Values const values : all_values) {
    EXPECT_THAT(expect_serial(wiring, with_ports(random, values, wiring.neurons()), 3),
                testing::Contains(Layout::resident));
  }
}

TEST(Sparse, GeneratedNetworksAreTheirWrittenOutWirings) {
  for (RandomWiring const& wiring :
       {RandomWiring{1, 1, 1, 0, 0}, RandomWiring{2, 300, 9, 4, 32},
        RandomWiring{3, 900, 2, 60, 140, 20}, RandomWiring{4, 30'000, 3, 3, 3}}) {
    for (Values const values : all_values) expect_serial(wiring, written_out(wiring), {values}, 2);
  }
}

TEST(Sparse, TilesReachAcrossBlocksOfSources) {
  RandomWiring const wiring{5, 600'000, 1, 1, 3};
  EXPECT_THAT(expect_serial(wiring, written_out(wiring), {Values::int16}, 2),
              testing::Contains(Layout::tiles));
}

TEST(Sparse, FloatTilesServeAsManyNeuronsAsAnEntryCanName) {
  for (int const neurons : {1 << 19, (1 << 19) + 1}) {
    RandomWiring const wiring{5, neurons, 1, 1, 3};
    auto const used = expect_serial(wiring, written_out(wiring), {Values::float32}, 2);
    EXPECT_EQ(std::count(used.begin(), used.end(), Layout::tiles), neurons == 1 << 19 ? 1 : 0);
  }
}

// Hopper takes one of this size in clusters. Without an activation, sums soon pass 2^32.
TEST(Sparse, TilesOfAMiddlingAwkwardNetworkAreSerial) {
  std::mt19937 random(10);
  Wiring const wiring = awkward_network(random, 90'001, 20'000);
  SparseSettings settings = with_ports(random, Values::int16, wiring.neurons());
  settings.activation = Activation::linear;
  settings.value_bits = settings.most_value_bits();
  EXPECT_THAT(expect_serial(wiring, settings, 10), testing::Contains(Layout::tiles));
  EXPECT_THAT(expect_serial(wiring, {Values::int8}, 2), testing::Contains(Layout::tiles));
}

// Each sum passes 2^32 on its way, and the rows that cancel must come back to exactly 1.
TEST(Sparse, IntegerSumsAreWide) {
  Wiring wiring;
  for (int neuron = 0; neuron < 200; ++neuron) {
    int const inputs = 2 * (neuron + 1);
    for (int i = 0; i < inputs; ++i) {
      wiring.sources.push_back(i / 2);
      bool const negative = neuron % 3 == 0 ? i >= inputs / 2 : neuron % 3 == 1;
      wiring.weights.push_back(negative ? -32767 : 32767);
    }
    wiring.starts.push_back(wiring.starts.back() + inputs);
  }
  SparseSettings const settings{Values::int16, Activation::linear, 0, 1, {1}};
  std::vector<float> const start(200, -32768);
  expect_serial(wiring, settings, 1, start);
  auto const network = make_network(wiring, settings);
  network->set_values(start);
  network->advance(1);
  for (int i = 0; i < 200; ++i) {
    EXPECT_EQ(network->values()[i], (std::array{1, 32767, -32768}[i % 3])) << i;
  }
}

TEST(Sparse, ExtremeWeightsSaturateAndNeverTurnNaN) {
  std::mt19937 random(7);
  for (float const largest : {1e-12F, 1e6F, 1e30F}) {
    Wiring wiring;
    add_awkward_network(wiring, random, 100, 200, largest);
    for (Values const values : all_values) expect_serial(wiring, {values, Activation::linear}, 5);
  }
}

TEST(Sparse, IntegersFollowFloats) {
  RandomWiring const wiring{8, 2000};
  std::mt19937 random(8);
  auto const start = test::uniform_values(random, 2000, -1, 1);
  auto const after_step = [&](Values values) {
    auto const network = make_network(wiring, {values});
    network->set_values(start);
    network->advance(1);
    return network->values();
  };
  auto const exact = after_step(Values::float32);
  EXPECT_THAT(after_step(Values::int16), testing::Pointwise(testing::FloatNear(3e-4F), exact));
  EXPECT_THAT(after_step(Values::int8), testing::Pointwise(testing::FloatNear(0.07F), exact));
}

TEST(Sparse, AShuffledRingIsRenumberedUnseen) {
  constexpr int neurons = 60'000;
  std::mt19937 random(9);
  std::vector<int> label(neurons);
  std::iota(label.begin(), label.end(), 0);
  std::shuffle(label.begin(), label.end(), random);
  Wiring const ring = written_out({1, neurons, 1, 6, 6, 10});
  Wiring shuffled = ring;
  for (int i = 0; i < 6 * neurons; ++i)
    shuffled.sources[6 * label[i / 6] + i % 6] = label[ring.sources[i]];

  EXPECT_TRUE(make_network(shuffled, {})->facts().renumbered);
  EXPECT_FALSE(make_network(ring, {})->facts().renumbered);
  EXPECT_FALSE(make_network(written_out({1, neurons}), {})->facts().renumbered);
  SparseSettings settings = with_ports(random, Values::float32, neurons);
  settings.batch = 2;
  expect_serial(shuffled, settings, 2);
}

TEST(Sparse, ActivityDescribesTheValues) {
  auto const network = make_network(written_out({1, 2}), {Values::int8, Activation::tanh, 4, 3});
  network->set_values({-3, 0, 0.5, 100, 1, 0});
  auto const [mean, magnitude, largest, positive, saturated] =
      network->advance(0, {}, {0}).activity.at(0);
  EXPECT_EQ(largest, 127.0 / 16);
  EXPECT_DOUBLE_EQ(mean, (largest - 1.5) / 6);
  EXPECT_DOUBLE_EQ(magnitude, (largest + 4.5) / 6);
  EXPECT_DOUBLE_EQ(positive, 0.5);
  EXPECT_DOUBLE_EQ(saturated, 1.0 / 6);
}

TEST(Sparse, Int16TakesAtMostEightBytesAConnection) {
  for (Layout const layout : {Layout::slices, Layout::tiles}) {
    SparseSettings settings = {Values::int16};
    settings.layout = layout;
    SparseFacts const facts = make_network(RandomWiring{1, 50'000, 1, 4, 32}, settings)->facts();
    EXPECT_LT(facts.bytes / static_cast<double>(facts.connections), 7);
  }
}

TEST(Sparse, RandomWiringsHaveTheirStatistics) {
  constexpr int neurons = 5000;
  Wiring const wiring = written_out({1, neurons, 2, 4, 32, 7, 2});
  std::map<int, int> offsets;
  double squares = 0;
  for (int neuron = 0; neuron < 2 * neurons; ++neuron) {
    for (auto i = wiring.starts[neuron]; i < wiring.starts[neuron + 1]; ++i) {
      ASSERT_EQ(wiring.sources[i] / neurons, neuron / neurons);
      ++offsets[(wiring.sources[i] - neuron + neurons + 7) % neurons];
      squares += wiring.weights[i] * wiring.weights[i];
    }
  }
  EXPECT_NEAR(squares / (2 * neurons), 4, 0.1);
  ASSERT_EQ(offsets.size(), 15U);
  for (int offset = 0; offset < 15; ++offset)
    EXPECT_NEAR(offsets[offset], 2 * neurons * 18 / 15.0, 500);
  auto const fan_ins = make_network(wiring, {})->facts().fan_ins;
  EXPECT_EQ(fan_ins.size(), 29U);
  EXPECT_EQ(fan_ins.begin()->first, 4);
}

TEST(Sparse, RefusesWhatWouldReadOutOfBounds) {
  EXPECT_THROW(make_network(Wiring{{0, 1}, {1}, {1}}, {}), std::invalid_argument);
  EXPECT_THROW(make_network(Wiring{{0, 2}, {0}, {1}}, {}), std::invalid_argument);
  SparseSettings settings;
  settings.inputs = {3};
  EXPECT_THROW(make_network(RandomWiring{1, 3}, settings), std::invalid_argument);
  EXPECT_THROW(make_network(RandomWiring{1, 3}, {})->set_values({1, 2}), std::invalid_argument);
}

}  // namespace
}  // namespace yoke::neural
