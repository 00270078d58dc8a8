#include "scene.hpp"

#include <algorithm>

#include "yoke/engines/box2d.hpp"

namespace yoke::evolution {
namespace {

std::shared_ptr<physics::Task const> walker(char const* text) {
  io::Deck deck(text, "the benchmark's deck");
  model::Creature const creature = model::read_creature(deck);
  return engines::make_box2d_task(creature, model::read_world(deck, creature));
}

// Cohorts need launches.
Schedule with_route(Schedule schedule) {
  if (schedule.cohorts != Schedule::automatic) schedule.route = {};
  return schedule;
}

}  // namespace

Scene::Scene(Setting const& setting, int hidden, Schedule schedule)
    : task_(walker(setting.deck)),
      evaluator_(task_, with_route(schedule)),
      fitness_("yoke::benchmark::fitness", setting.population) {
  neural::Shape const shape{neural::Cell::rnn, task_->observations(), hidden, task_->actions()};
  schedule_ = evaluator_.schedule_for(shape.genes(), true);
  genomes_.policies = {
      {shape, {}, std::vector<float>(shape.inputs, 0), std::vector<float>(shape.inputs, 1)}};
  search::Problem problem = {1, setting.population, initial_spread(shape, 1), step_spread(shape)};
  search_ = make_es(exec_, problem, {});
  if (setting.policy != nullptr) {
    // The linear policy becomes the direct path, beside the new search's random hidden layer.
    auto const linear = neural::read_policy(io::Path("benchmarks/policies") / setting.policy);
    auto genome = to_host(exec_, search_->state());
    genome.resize(shape.genes());
    for (int output = 0; output < shape.outputs; ++output) {
      std::copy_n(&linear.genome[output * shape.inputs], shape.inputs,
                  &genome[shape.readout() + output * shape.features()]);
      genome[shape.readout_bias() + output] = linear.genome[linear.shape.readout_bias() + output];
    }
    problem.initial_population = {genome};
    search_ = make_es(exec_, problem, {});
    genomes_.policies = {{shape, {}, linear.mean, linear.scale}};
  }
  auto const rows = search_->ask();
  genomes_ = {genomes_.policies, rows.data(), rows.extent_int(0), rows.extent_int(1)};
  for (int i = 0; i < setting.population; ++i)
    trials_.push_back(
        {i,
         {1, Purpose::training_episode, 0, static_cast<std::uint32_t>(search_->group(i))},
         true});

  // A run makes its slots once, in its first generation. These episodes end at their first step.
  auto first_steps = trials_;
  for (Trial& trial : first_steps) trial.film_steps = 1;
  evaluator_.evaluate(genomes_, first_steps);
}

bool Scene::agrees_with_serial_loop() {
  auto const trials = evaluator_.judging_trials(1, Purpose::test_episode, 1, search_->candidate());
  Outcome const outcome = evaluator_.evaluate(genomes_, trials)[0];
  neural::Controller controller(genomes_.policy(trials[0].genome));
  auto const episode = task_->start(trials[0].id, physics::Mode::judging);
  std::vector<float> observation(task_->observations());
  for (physics::Episode* const only = episode.get(); only->ending == physics::Ending::none;) {
    only->observe(observation.data());
    task_->step(&only, controller.act(observation).data(), 1);
  }
  return episode->reward == outcome.reward && episode->steps == outcome.steps;
}

std::vector<Outcome> Scene::generation() {
  auto outcomes = evaluator_.evaluate(genomes_, trials_);
  std::vector<double> fitness(outcomes.size());
  std::transform(outcomes.begin(), outcomes.end(), fitness.begin(),
                 [](Outcome const& outcome) { return outcome.reward; });
  to_device(exec_, fitness_, fitness);
  search_->tell(fitness_);
  exec_.fence();  // The clock stops next.
  return outcomes;
}

std::shared_ptr<DeviceInference> Scene::device_inference() const {
  std::shared_ptr<DeviceInference> inference;
  DeviceInference::prepare(inference, schedule_, genomes_, trials_);
  return inference;
}

std::vector<Outcome> Scene::play(Inference& inference, int slots) {
  std::atomic<int> drawn{0};
  return roll_out(*task_, inference, trials_, {}, {0, 1, slots, drawn}, timing());
}

}  // namespace yoke::evolution
