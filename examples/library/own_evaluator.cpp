// Evolves a thermostat twice, with no deck and no folder. Ctrl-C ends a run early.
#include <yoke/evolution/evolution.hpp>

#include <cstdio>

using namespace yoke::evolution;

// A room that leaks heat, and a heater that should hold it at 0: one observation and one action.
struct Room final : Evaluator {
  Room() : Evaluator({1, 1}) {}

  std::vector<Outcome> evaluate(Genomes const& genomes, std::vector<Trial> const& trials) override {
    std::vector<Outcome> outcomes;
    for (Trial const& trial : trials) {
      yoke::neural::Controller controller(genomes.policy(trial.genome));
      float temperature = yoke::RandomSequence(trial.id).uniform(-1, 1);
      Outcome& outcome = outcomes.emplace_back();
      for (; outcome.steps < 50; ++outcome.steps) {
        temperature += 0.2F * controller.act({temperature})[0] - 0.05F;
        outcome.reward -= std::abs(temperature);
      }
    }
    return outcomes;
  }
};

yoke::StopToken const stop;

int main() {
  std::signal(SIGINT, [](int signal) { stop.request(signal); });
  for (Algorithm const algorithm : {Algorithm::es, Algorithm::cma}) {
    Config config;
    config.algorithm = algorithm;
    config.generations = 60;
    Evolution evolution(config, std::make_shared<Room>());
    try {
      RunResult const result = evolution.run(stop);
      std::printf("score %.17g\n", result.test_fitness);  // policy_text(result.champion) saves it.
    } catch (yoke::Interrupted const&) {
      std::printf("stopped after %d generations\n", evolution.generations());
      stop.request(0);
    }
  }
  std::raise(SIGINT);  // The handler is still this program's.
  std::printf("handled %d\n", stop.requested());
}
