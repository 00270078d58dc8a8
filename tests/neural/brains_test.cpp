#include "neural/brains.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "yoke/neural/sparse.hpp"

namespace yoke::neural {
namespace {

// One step of a brain by a SparseNetwork, whose first neurons stand for the inputs.
std::vector<std::int16_t> by_network(Link const* links, int link_room,
                                     std::vector<float> const& sources) {
  Wiring wiring;
  wiring.starts.assign(Brains::inputs + 1, 0);
  for (std::size_t neuron = Brains::inputs; neuron < sources.size(); ++neuron) {
    for (int input = 0; input < link_room; ++input, ++links) {
      wiring.sources.push_back(links->source);
      wiring.weights.push_back(static_cast<float>(links->weight) / (1 << Link::weight_bits));
    }
    wiring.starts.push_back(static_cast<std::int64_t>(wiring.sources.size()));
  }
  auto const network = make_network(wiring, {Values::int16, Activation::tanh, Brains::value_bits});
  network->set_values(sources);
  network->advance(1);
  std::vector<float> const reals = network->values();
  std::vector<std::int16_t> values;
  for (auto real = reals.begin() + Brains::inputs; real != reals.end(); ++real)
    values.push_back(static_cast<std::int16_t>(*real * Brains::one));
  return values;
}

void expect_networks(std::vector<int> const& sizes, int fan_in, int largest_weight) {
  Exec const exec;
  std::mt19937 random(1);
  auto const within = [&](int bound) {
    return std::uniform_int_distribution(-bound, bound)(random);
  };
  int const count = static_cast<int>(sizes.size());
  Brains const brains(exec, count, *std::max_element(sizes.begin(), sizes.end()), fan_in);
  std::vector<Link> links(brains.links.size());
  for (int brain = 0; brain < count; ++brain) {
    for (int i = 0; i < sizes[brain] * fan_in; ++i) {
      links[brain * brains.links.extent(1) + i / fan_in * brains.link_room + i % fan_in] = {
          static_cast<std::uint16_t>(random() % (Brains::inputs + sizes[brain])),
          static_cast<std::int16_t>(within(largest_weight))};
    }
  }
  to_device(exec, brains.sizes, sizes);
  to_device(exec, brains.links, links);

  for (int step = 0; step < 3; ++step) {
    std::vector<int> fed(brains.fed.size());
    std::generate(fed.begin(), fed.end(), [&] { return within(Brains::one); });
    to_device(exec, brains.fed, fed);
    auto const before = to_host(exec, brains.values);
    forward(exec, brains);
    for (int brain = 0; brain < count; ++brain) {
      if (sizes[brain] == 0) continue;
      std::vector<float> sources(&fed[brain * Brains::inputs],
                                 &fed[brain * Brains::inputs] + Brains::inputs);
      std::copy_n(&before[brain * brains.values.extent(1)], sizes[brain],
                  std::back_inserter(sources));
      for (float& source : sources) source /= Brains::one;
      auto expected = by_network(&links[brain * brains.links.extent(1)], brains.link_room, sources);
      expected.resize(brains.values.extent(1));
      EXPECT_TRUE(to_host(exec, row(brains.values, brain)) == expected) << sizes[brain];
      EXPECT_THAT(to_host(exec, row(brains.fed, brain)), testing::Each(0));
    }
  }
}

TEST(Brains, EachIsASparseNetwork) {
  expect_networks({16, 0, 31, 1}, 1, 9000);
  expect_networks({128, 65, 0, 160}, 8, 4000);
  expect_networks({4096, 17}, 13, 3000);
  expect_networks({300}, Brains::max_fan_in, 32767);
}

}  // namespace
}  // namespace yoke::neural
