// These need three ranks. tests/app/test_cluster.py starts them with mpirun.
#include <gtest/gtest.h>

#include "evolution/steering.hpp"
#include "yoke/evolution/evolution.hpp"
#include "yoke/run/distributed.hpp"

namespace yoke::run {
namespace {

using namespace evolution;

// Each test joins the ranks anew, as a program that calls the library twice does.
class ThreeRanks : public testing::Test {
 protected:
  void SetUp() override {
    if (ranks.size() != 3) GTEST_SKIP() << "it was not started on three ranks";
  }

  Ranks const ranks = Ranks::launched("test");
};

// Under --gpus-per-task, every rank calls its GPU number 0. Their UUIDs still differ.
TEST_F(ThreeRanks, CountTheUsersOfEachGpuByItsIdentity) {
  EXPECT_EQ(ranks.neighbours_with("GPU-" + std::to_string(ranks.rank())), 1);
  EXPECT_EQ(ranks.neighbours_with(ranks.rank() == 1 ? "GPU-b" : "GPU-a"),
            ranks.rank() == 1 ? 1 : 2);
}

// It hides its kind, and so gets a fixed share of the trials.
struct Wrapped final : Evaluator {
  explicit Wrapped(std::shared_ptr<Evaluator> given)
      : Evaluator(given->task), inner(std::move(given)) {}

  std::vector<Outcome> evaluate(Genomes const& genomes, std::vector<Trial> const& trials) override {
    played += static_cast<int>(trials.size());
    return inner->evaluate(genomes, trials);
  }

  std::shared_ptr<Evaluator> inner;
  int played = 0;
};

TEST_F(ThreeRanks, ShareAnyEvaluatorWithTheBitsOfOne) {
  Config config;
  config.generations = 5;
  auto const stepped = make_evaluator(std::make_shared<Steering>());
  auto const alone = std::make_shared<Wrapped>(stepped);
  auto const shared = std::make_shared<Wrapped>(stepped);
  RunResult const expected = Evolution(config, alone).run();
  for (auto const& local : {stepped, std::shared_ptr<Evaluator>(shared)}) {
    ranks.together([&] {
      RunResult const result = Evolution(config, distributed(local, ranks)).run();
      EXPECT_EQ(result.history.values, expected.history.values);
      EXPECT_EQ(result.champion.scale, expected.champion.scale);
    });
  }
  EXPECT_EQ(ranks.sum(shared->played), alone->played);
}

}  // namespace
}  // namespace yoke::run
