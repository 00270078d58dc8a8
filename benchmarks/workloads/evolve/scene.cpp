#include "scene.hpp"

#include <unistd.h>

#include <algorithm>

#include "workloads/evolve/evolution.hpp"
#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {

Scene::Scene(Setting const& setting, int hidden, Schedule const& schedule) {
  io::Deck deck(setting.deck, "the benchmark's deck");
  config_ = read_config(deck, 1);
  config_.hidden = hidden;
  config_.schedule = schedule;
  config_.es.step = 0;
  task_ = physics::make_walker(config_.walker);
  population_ = make_population(config_, config_.shape(*task_), choose_schedule(config_, *task_));
  if (setting.policy != nullptr)
    start_from(read_policy(io::Path("benchmarks/policies") / setting.policy));
  for (int i = 0; i < config_.population; ++i) {
    auto const luck = static_cast<std::uint32_t>(population_->group(i));
    trials_.push_back({i, {1, Purpose::training_episode, 0, luck}, physics::Mode::training, i});
  }
}

// The linear policy becomes the direct path, beside the new search's random hidden layer.
void Scene::start_from(neural::Policy const& linear) {
  population_->crown();
  auto genome = population_->champion().genome;
  neural::Shape const shape = config_.shape(*task_);
  for (int output = 0; output < shape.outputs; ++output) {
    std::copy_n(&linear.genome[output * shape.inputs], shape.inputs,
                &genome[shape.readout() + output * shape.features()]);
    genome[shape.readout_bias() + output] = linear.genome[linear.shape.readout_bias() + output];
  }

  // Never committed, so it is removed.
  io::StagedFile const file(std::filesystem::temp_directory_path() /
                            ("yoke-scene-" + std::to_string(getpid())));
  io::Hdf5Writer checkpoint(file.path());
  io::Axis const input{"input", linear.mean.size()};
  for (std::string const owner : {"search", "champion"}) {
    checkpoint.write({owner + "_genomes", {{"individual", 1}, {"gene", genome.size()}}}, genome);
    checkpoint.write({owner + "_totals", {{"power", 3}, input}},
                     std::vector<double>(3 * input.size));
    checkpoint.write({owner + "_mean", {input}}, linear.mean);
    checkpoint.write({owner + "_scale", {input}}, linear.scale);
  }
  checkpoint.close();
  population_->load(io::Hdf5Reader(file.path()), 0);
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
  return roll_out(*task_, controllers, trials_, time);
}

}  // namespace yoke::evolve
