#include "scorer.hpp"

#include "case.hpp"
#include "evolution/evaluators.hpp"
#include "evolution/host_arrays.hpp"
#include "evolution/matching.hpp"
#include "evolution/training.hpp"
#include "transfer/memory_check.hpp"

namespace yoke::evolve {

using namespace evolution;

Scorer::Scorer(io::Deck deck) {
  Case const read(std::move(deck), "");
  if (read.settings.config.cell == neural::Cell::sparse)
    read.deck.refuse("controller.cell",
                     "another, since only yoke's own searches keep a wiring sound");
  try {
    setup_ = {read.settings, open_task(read.task, {}), {}};
    setup_.spec = spec_of(*setup_.task);
    setup_.config = fit_to_task(setup_.config, setup_.spec);
  } catch (SettingError const& error) {
    read.deck.refuse(error.key, error.allowed);
  }
  stats_ = setup_.config.initial_stats;
  evaluator_ = evaluator_for(setup_);
}

std::vector<double> Scorer::score(std::vector<float> const& genomes, std::uint32_t generation,
                                  bool learns) {
  Config config = setup_.config;
  std::size_t const rows = genomes.size() / setup_.genes();
  constexpr std::size_t most_episodes = 1 << 24;
  if (genomes.empty() || genomes.size() % setup_.genes() != 0 ||
      rows * config.episodes > most_episodes) {
    throw std::invalid_argument(fmt::format("it takes rows of {} genes, for 1 to {} episodes",
                                            setup_.genes(), most_episodes));
  }
  config.population = static_cast<int>(rows);
  int const episodes = config.population * config.episodes;
  int const observed = learns && config.normalise ? ample_observed_episodes : 0;
  transfer::require_host_bytes(2.0 * episodes * (sizeof(Trial) + sizeof(Outcome)),
                               "so many episodes");
  std::vector<Trial> trials(episodes);
  for (int i = 0; i < episodes; ++i) {
    auto const episode = static_cast<std::uint32_t>(i % config.episodes);
    trials[i] = {i / config.episodes,
                 {config.seed, Purpose::training_episode, generation, episode},
                 i < observed};
  }
  auto outcomes =
      evaluate_rows(*evaluator_, policy(std::vector<float>(setup_.genes())), genomes, trials);
  for (Outcome& outcome : outcomes) mark_if_broken(outcome, setup_.spec.worst_reward);
  if (observed > 0) add_observations(stats_, outcomes.data(), episodes, config.variance_floor);
  return Training(config, outcomes.data(), config.population, setup_.spec.worst_reward, {}).fitness;
}

neural::Policy Scorer::policy(std::vector<float> const& genome) const {
  if (static_cast<int>(genome.size()) != setup_.genes())
    throw std::invalid_argument(fmt::format("a genome has {} genes", setup_.genes()));
  return with_labels(with_genes({setup_.shape(), {}, stats_.mean, stats_.scale}, genome),
                     setup_.spec.labels);
}

std::vector<double> Scorer::test(std::vector<float> const& genome) const {
  auto const judge = make_evaluator(setup_.task, setup_.schedule);
  return rewards_of(judge->evaluate({{policy(genome)}},
                                    judge->judging_trials(setup_.config.seed, Purpose::test_episode,
                                                          setup_.config.test_episodes)));
}

}  // namespace yoke::evolve
