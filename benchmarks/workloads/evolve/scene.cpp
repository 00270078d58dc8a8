#include "scene.hpp"

#include <algorithm>

#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {

Scene::Scene(Setting const& setting, int hidden, Schedule const& schedule) {
  io::Deck deck(setting.deck, "the benchmark's deck");
  Config config = read_config(deck, 1);
  config.hidden = hidden;
  config.schedule = schedule;
  if (schedule.cohorts != Schedule::automatic) config.schedule.route = {};
  config.es.step = 0;
  setup_ = make_setup(deck, config, read_source(deck).open({}));
  population_ = make_population(setup_, 1);
  if (setting.policy != nullptr)
    start_from(read_policy(io::Path("benchmarks/policies") / setting.policy));
  for (int i = 0; i < config.population; ++i) {
    auto const luck = static_cast<std::uint32_t>(population_->group(i));
    trials_.push_back({i, {1, Purpose::training_episode, 0, luck}, physics::Mode::training, i});
  }
}

// The linear policy becomes the direct path, beside the new search's random hidden layer.
void Scene::start_from(neural::Policy const& linear) {
  population_->crown();
  auto genome = population_->champion().genome;
  neural::Shape const shape = setup_.shape();
  for (int output = 0; output < shape.outputs; ++output) {
    std::copy_n(&linear.genome[output * shape.inputs], shape.inputs,
                &genome[shape.readout() + output * shape.features()]);
    genome[shape.readout_bias() + output] = linear.genome[linear.shape.readout_bias() + output];
  }

  setup_.founders = {{genome}, {}, linear.mean, linear.scale};
  population_ = make_population(setup_, 1);
}

bool Scene::agrees_with_serial_loop() {
  population_->crown();
  auto const trials = judging_trials(task(), 1, Purpose::test_episode, 1, 0, nullptr);
  Outcome const outcome = roll_out(task(), population_->champion_controllers(), trials, time)[0];
  neural::Controller controller(population_->champion());
  auto const episode = task().start(trials[0].id, trials[0].mode);
  std::vector<float> observation(task().observations());
  for (physics::Episode* const only = episode.get(); only->ending == physics::Ending::none;) {
    only->observe(observation.data());
    task().step(&only, controller.act(observation).data(), 1);
  }
  return episode->reward == outcome.reward && episode->steps == outcome.steps;
}

std::vector<Outcome> Scene::generation() {
  auto outcomes = play(controllers());
  std::vector<double> fitness(outcomes.size());
  std::transform(outcomes.begin(), outcomes.end(), fitness.begin(),
                 [](Outcome const& outcome) { return outcome.reward; });
  population_->advance(fitness, std::vector<int>(outcomes.size()), 0);
  return outcomes;
}

std::vector<Outcome> Scene::play(Controllers& controllers) {
  return roll_out(task(), controllers, trials_, time);
}

}  // namespace yoke::evolve
