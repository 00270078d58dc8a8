#include "yoke/neural/policy.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "support/samples.hpp"

namespace yoke::neural {
namespace {

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

// The equations of docs/formats.md, in double precision.
class Reference {
 public:
  explicit Reference(Policy const& policy)
      : policy_(policy), shape_(policy.shape), units_(shape_.hidden), memory_(shape_.hidden) {}

  std::vector<double> act(std::vector<float> const& observation) {
    gene_ = policy_.genome.data();
    std::vector<double> features(shape_.inputs);
    for (int i = 0; i < shape_.inputs; ++i) {
      features[i] = (double{observation[i]} - policy_.mean[i]) * policy_.scale[i];
    }
    shape_.cell == Cell::mlp ? step_layers(features) : step_cell(features);

    features.insert(features.end(), units_.begin(), units_.end());
    std::vector<double> actions(shape_.outputs);
    for (double& action : actions) {
      for (double const feature : features) action += *gene_++ * feature;
    }
    for (double& action : actions) action = std::clamp(action + *gene_++, -1.0, 1.0);
    return actions;
  }

 private:
  void step_layers(std::vector<double> const& features) {
    units_ = features;
    for (int const width : shape_.layers()) {
      std::vector<double> sums(gene_, gene_ + width);
      gene_ += width;
      for (double const value : units_) {
        for (double& sum : sums) sum += *gene_++ * value;
      }
      for (double& sum : sums) sum = std::tanh(sum);
      units_ = sums;
    }
  }

  void step_cell(std::vector<double> const& features) {
    auto input_term = product({1});
    bool const sparse = shape_.cell == Cell::sparse;
    auto const from_inputs = sparse ? linked(features) : product(features);
    for (std::size_t i = 0; i < input_term.size(); ++i) input_term[i] += from_inputs[i];
    auto const recurrent_term = product(sparse ? std::vector<double>() : units_);
    for (int unit = 0; unit < shape_.hidden; ++unit) update(unit, input_term, recurrent_term);
  }

  // With the genome's next block.
  std::vector<double> product(std::vector<double> const& values) {
    std::vector<double> sums(shape_.columns());
    for (double const value : values) {
      for (double& sum : sums) sum += *gene_++ * value;
    }
    return sums;
  }

  // With the genome's next two blocks.
  std::vector<double> linked(std::vector<double> features) {
    features.insert(features.end(), units_.begin(), units_.end());
    std::vector<double> sums(shape_.hidden);
    int const links = shape_.fan_in * shape_.hidden;
    for (int link = 0; link < links; ++link) {
      auto const source = static_cast<int>(gene_[links + link]);
      if (source != -1) sums[link % shape_.hidden] += gene_[link] * features.at(source);
    }
    gene_ += 2 * links;
    return sums;
  }

  void update(int unit, std::vector<double> const& input_term,
              std::vector<double> const& recurrent_term) {
    auto const at = [&](int gate) { return gate * shape_.hidden + unit; };
    auto const sum = [&](int gate) { return input_term[at(gate)] + recurrent_term[at(gate)]; };
    if (shape_.cell == Cell::rnn || shape_.cell == Cell::sparse) {
      units_[unit] = std::tanh(sum(0));
    } else if (shape_.cell == Cell::gru) {
      double const proposal =
          std::tanh(input_term[at(2)] + sigmoid(sum(0)) * recurrent_term[at(2)]);
      units_[unit] = (1 - sigmoid(sum(1))) * proposal + sigmoid(sum(1)) * units_[unit];
    } else {
      memory_[unit] = sigmoid(sum(1)) * memory_[unit] + sigmoid(sum(0)) * std::tanh(sum(2));
      units_[unit] = sigmoid(sum(3)) * std::tanh(memory_[unit]);
    }
  }

  Policy const& policy_;
  Shape shape_;
  std::vector<double> units_, memory_;
  float const* gene_ = nullptr;
};

TEST(Controller, FollowsTheEquationsAndForgetsAtAReset) {
  std::mt19937 random(1);
  for (Shape const& shape : test::awkward_shapes()) {
    Policy const policy = test::random_policy(random, shape);
    Controller controller(policy);
    for (int episode = 0; episode < 2; ++episode, controller.reset()) {
      Reference reference(policy);
      for (int step = 0; step < 6; ++step) {
        auto const observation = test::uniform_values(random, shape.inputs, -1, 1);
        auto const expected = reference.act(observation);
        auto const& actions = controller.act(observation);
        for (int i = 0; i < shape.outputs; ++i) {
          ASSERT_NEAR(actions[i], expected[i], 2e-6) << test::describe(shape);
        }
      }
    }
  }
}

TEST(Controller, KeepsActionsInRangeWhateverItSees) {
  std::mt19937 random(2);
  Controller controller(test::random_policy(random, {Cell::gru, 3, 4, 2}));
  for (float const wild : {1e30F, INFINITY, NAN, 0.0F}) {
    for (float const action : controller.act({wild, 0, -wild})) EXPECT_LE(std::abs(action), 1);
  }
}

TEST(Controller, RefusesSizesThatDoNotFit) {
  std::mt19937 random(3);
  Policy policy = test::random_policy(random, {Cell::rnn, 3, 4, 2});
  EXPECT_THROW(Controller(policy).act({1, 2}), std::invalid_argument);
  policy.genome.pop_back();
  EXPECT_THROW(Controller{policy}, std::invalid_argument);
  policy = test::random_policy(random, {Cell::sparse, 3, 4, 2, 2});
  policy.genome[policy.shape.link_sources()] = 7;
  EXPECT_THROW(Controller{policy}, std::invalid_argument);
}

}  // namespace
}  // namespace yoke::neural
