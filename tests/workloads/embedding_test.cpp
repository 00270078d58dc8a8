// The library inside a program that has its own signals, Kokkos and settings.
#include <gmock/gmock.h>

#include "evolution/steering.hpp"
#include "support/files.hpp"
#include "yoke/engines/box2d.hpp"
#include "yoke/evolution/evolution.hpp"
#include "yoke/neural/sparse.hpp"
#include "yoke/run/driver.hpp"
#include "yoke/workloads/evolve.hpp"
#include "yoke/workloads/life.hpp"
#include "yoke/workloads/network.hpp"
#include "yoke/workloads/solve.hpp"
#include "yoke/workloads/tasep.hpp"

namespace yoke {
namespace {

class Embedded : public testing::Test {
 protected:
  ~Embedded() override { remove_all(folder); }

  void execute(std::string const& text, run::Monitor const& monitor, double walltime = 0) const {
    auto const plan = [](io::Deck& deck, std::uint64_t seed) {
      return evolve::plan_task(deck, seed, std::make_shared<evolution::Steering>());
    };
    run::execute({"workload = 'evolve'\n" + text, "deck"}, {{"evolve", plan}}, folder,
                 run::Existing::resume, {{}, walltime}, monitor);
  }

  static std::vector<void (*)(int)> handlers() {
    std::vector<void (*)(int)> all;
    for (int signal = 1; signal < 32; ++signal) {
      struct sigaction action = {};
      sigaction(signal, nullptr, &action);
      all.push_back(action.sa_handler);
    }
    return all;
  }

  test::TemporaryFile name;
  io::Path folder = name.path.string() + ".run";
};

TEST_F(Embedded, ARunStopsAtItsTokenGoesOnInASecondCallAndLeavesSignalsAlone) {
  auto const before = handlers();
  int calls = 0;
  run::Monitor monitor;
  monitor.on_progress = [&](run::Progress const& /*now*/) {
    EXPECT_EQ(handlers(), before);
    if (++calls == 3) monitor.stop.request();
  };
  EXPECT_THROW(execute("evolve.generations = 10", monitor, 1000), Interrupted);
  EXPECT_TRUE(exists(folder / "checkpoint.h5") && !exists(folder / "summary.json"));
  monitor.stop.request(0);
  execute("evolve.generations = 10", monitor);
  EXPECT_EQ(calls, 10);
  EXPECT_TRUE(exists(folder / "summary.json"));
}

TEST_F(Embedded, AnExternalProgramThatDiesRaisesNoSignal) {
  auto const before = handlers();
  io::Deck deck(R"(
    task.kind = "external"
    task.command = ["sh", "-c", 'exec <&-; echo "{\"protocol\":1,\"observations\":1,\"actions\":1}"']
  )",
                "deck");
  EXPECT_THROW(evolve::plan(deck, 1).start()->advance(), Halted);
  EXPECT_EQ(handlers(), before);
}

template <class Plan, class Call>
void expect_message_of_deck(Plan const& plan, std::string const& line, Call const& call) {
  std::string expected;
  try {
    io::Deck deck(line, "deck");
    plan(deck, 1);
  } catch (InputError const& error) {
    expected = std::string(error.what()).substr(std::string("deck:1: ").size());
  }
  EXPECT_THAT(call, testing::ThrowsMessage<SettingError>(testing::StrEq(expected))) << line;
}

TEST(Settings, ABadEvolutionGetsTheMessageOfItsDeck) {
  using evolution::Config;
  auto const task = std::make_shared<evolution::Steering>();
  auto const expect = [&](std::string const& line, auto const& change) {
    Config config;
    change(config);
    expect_message_of_deck(evolve::plan, line,
                           [&] { evolution::Evolution(config, evolution::make_evaluator(task)); });
  };
  expect("evolve.population = 1", [](Config& config) { config.population = 1; });
  expect("evolve.population = 7", [](Config& config) { config.population = 7; });
  expect("es.sigma = -0.1", [](Config& config) { config.es.sigma = -0.1F; });
  expect("es.step = nan", [](Config& config) { config.es.step = NAN; });
  expect("evolve.algorithm = 'map_elites'",
         [](Config& config) { config.algorithm = evolution::Algorithm::map_elites; });
  expect("descriptor.a = {sensor = '1', cells = 0}", [](Config& config) {
    config.descriptors = {{"a", "1", false, 0, 1, 0}};
  });
  expect_message_of_deck(evolve::plan, "evolve.slots = 0", [&] {
    evolution::make_evaluator(task, {-1, 0});
  });
  expect_message_of_deck(evolve::plan, "task.steps = 0", [] {
    io::Deck empty;
    engines::make_box2d_task(model::read_creature(empty), {0});
  });
}

TEST(Settings, OtherWorkloadsGetTheMessagesOfTheirDecks) {
  expect_message_of_deck(tasep::plan, "tasep.alpha = -1", [] {
    tasep::Model model;
    model.alphas = {-1};
    tasep::simulate(model);
  });
  expect_message_of_deck(life::plan, "life.pool = 10", [] {
    life::Model model;
    model.pool = 10;
    life::make_world(model);
  });
  expect_message_of_deck(solve::plan, "solve.tolerance = 2", [] {
    solve::System system;
    system.grid = 4;
    solve::Settings settings;
    settings.tolerance = 2;
    solve::make_solver(system, settings);
  });
  expect_message_of_deck(network::plan, "network.batch = 0", [] {
    neural::SparseSettings settings;
    settings.batch = 0;
    make_network(neural::RandomWiring{1, 3}, settings);
  });
}

}  // namespace
}  // namespace yoke
