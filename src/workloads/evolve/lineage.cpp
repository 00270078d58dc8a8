#include "lineage.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "score.hpp"
#include "yoke/core/region.hpp"
#include "yoke/core/stopwatch.hpp"

namespace yoke::evolve {
namespace {

constexpr double no_score = -std::numeric_limits<double>::infinity();

std::vector<io::Column> history_columns(Algorithm algorithm) {
  std::vector<io::Column> columns = {{"generation"},
                                     {"steps"},
                                     {"best_fitness", "reward"},
                                     {"validation_fitness", "reward"},
                                     {"top_training_fitness", "reward"},
                                     {"mean_training_fitness", "reward"},
                                     {"training_fall_rate"},
                                     {"broken_episodes"}};
  if (algorithm == Algorithm::map_elites)
    columns.insert(columns.end(), {{"filled_cells"}, {"mean_elite_fitness", "reward"}});
  return columns;
}

}  // namespace

Lineage::Lineage(Setup const& setup, Dealer const& dealer, std::uint64_t seed, std::string prefix)
    : setup_(setup),
      config_(setup.config),
      dealer_(dealer),
      seed_(seed),
      prefix_(std::move(prefix)),
      population_(make_population(setup, seed)),
      history_{history_columns(config_.algorithm), {}} {}

double Lineage::fraction() const {
  double const by_generations = 1.0 * generations() / config_.generations;
  if (config_.max_steps == 0) return by_generations;
  return std::max(by_generations, latest(steps_column, 0) / static_cast<double>(config_.max_steps));
}

// Validation shares the generation's rollout. Its long episodes go first, to shorten the tail.
void Lineage::advance() {
  bodies_ = population_->bodies();
  auto trials = generations() % config_.validate_every == 0 ? validation() : std::vector<Trial>();
  int const validated = static_cast<int>(trials.size());
  add_training(trials);
  auto const outcomes = play(population_->controllers(), trials);

  Region const region("yoke::evolve::search");
  Stopwatch const clock;
  double best = latest(best_column, no_score);
  double validation = latest(validation_column, no_score);
  if (validated > 0) {
    validation = Score(outcomes.data(), validated).mean;
    best = contest(validation);
  }
  Outcome const* const training = &outcomes[validated];
  auto const fitness = fitness_of(training);
  population_->advance(fitness, tallied_steps(training), generations() + 1);
  time_.search += clock.seconds();

  Score const all(outcomes);
  Score const trained(training, config_.training_episodes());
  std::vector<double> row = {generations() + 1.0,
                             latest(steps_column, 0) + all.steps,
                             best,
                             validation,
                             *std::max_element(fitness.begin(), fitness.end()),
                             trained.mean,
                             trained.fall_rate,
                             1.0 * all.broken};
  if (auto elites = population_->elite_fitness(); !elites.empty()) {
    elites.erase(std::remove(elites.begin(), elites.end(), no_score), elites.end());
    row.insert(row.end(), {static_cast<double>(elites.size()),
                           elites.empty() ? setup_.task().worst_reward() : Estimate(elites).mean});
  }
  history_.add_row(row);
}

void Lineage::save(io::Hdf5Writer& checkpoint) const {
  checkpoint.write(
      {prefix_ + "history", {{"generation", history_.rows()}, {"column", history_.columns.size()}}},
      history_.values);
  checkpoint.note(prefix_ + "physics_seconds", time_.rollouts.physics);
  checkpoint.note(prefix_ + "networks_seconds", time_.rollouts.networks);
  checkpoint.note(prefix_ + "waiting_seconds", time_.rollouts.waiting);
  checkpoint.note(prefix_ + "search_seconds", time_.search);
  population_->save(checkpoint, prefix_);
}

void Lineage::load(io::Hdf5Reader const& checkpoint) {
  history_.values = checkpoint.read<double>(prefix_ + "history");
  auto const seconds = [&](char const* phase) {
    return checkpoint.number(prefix_ + phase + "_seconds");
  };
  time_ = {{seconds("physics"), seconds("networks"), seconds("waiting")}, seconds("search")};
  population_->load(checkpoint, prefix_, generations());
}

Verdict Lineage::standing() const {
  Verdict verdict;
  verdict.seed = seed_;
  verdict.history = history();
  verdict.saved_history = history_.values;
  verdict.best_fitness = latest(best_column, no_score);
  verdict.champion = population_->champion();
  // A row's validation is of the candidate that the generations before it have made.
  auto const best = history_.column(best_column);
  verdict.champion_generation =
      static_cast<int>(std::find(best.begin(), best.end(), verdict.best_fitness) - best.begin());
  return verdict;
}

Verdict Lineage::judge() {
  Region const region("yoke::evolve::test");
  bodies_ = population_->bodies();
  Score const last(play(population_->controllers(), validation()));
  double const best = contest(last.mean);
  judged_ = history_;
  double* const row = &judged_->values[(generations() - 1) * history_.columns.size()];
  // If the last generation had a validation of its own, the row shows the better of the two.
  bool const had_own = (generations() - 1) % config_.validate_every == 0;
  row[validation_column] = had_own ? std::max(row[validation_column], last.mean) : last.mean;
  row[best_column] = best;

  Verdict verdict = standing();
  verdict.elites = population_->elites();
  verdict.outcomes = play(population_->champion_controllers(),
                          judging_trials(setup_.task(), seed_, Purpose::test_episode,
                                         config_.test_episodes, 0, verdict.champion.body.data()));
  Score const test(verdict.outcomes);
  auto const broken = history_.column(broken_column);
  verdict.broken = std::accumulate(broken.begin(), broken.end(), 1.0 * last.broken + test.broken);
  verdict.steps = latest(steps_column, 0) + last.steps + test.steps;
  verdict.time = time_;
  return verdict;
}

// Each of these conditions, once met, stays met.
bool Lineage::stops_after(int count) const {
  if (count <= 0) return false;
  auto const max_steps = static_cast<double>(config_.max_steps);
  return count >= config_.generations || history_.at(count - 1, best_column) >= config_.target ||
         (max_steps > 0 && history_.at(count - 1, steps_column) >= max_steps);
}

// Crowns the candidate if its validation score is the best so far. Returns the champion's.
double Lineage::contest(double validation) {
  double const best = latest(best_column, no_score);
  if (validation > best) population_->crown();
  return std::max(validation, best);
}

std::vector<Outcome> Lineage::play(Controllers& controllers, std::vector<Trial> const& trials) {
  Region const region("yoke::evolve::rollout");
  return dealer_.play(*population_, controllers, trials, time_.rollouts);
}

float const* Lineage::body(int genome) const {
  if (bodies_.empty()) return nullptr;
  return &bodies_[static_cast<std::size_t>(genome) * setup_.task().body_genes()];
}

std::vector<Trial> Lineage::validation() const {
  int const candidate = population_->candidate();
  return judging_trials(setup_.task(), seed_, Purpose::validation_episode,
                        config_.validation_episodes, candidate, body(candidate));
}

void Lineage::add_training(std::vector<Trial>& trials) const {
  // An elite is never played again, so its rivals must meet the luck that it met.
  bool const has_archive = config_.algorithm == Algorithm::map_elites;
  auto const generation = static_cast<std::uint32_t>(has_archive ? 0 : generations());
  for (int i = 0; i < config_.training_episodes(); ++i) {
    int const individual = i / config_.episodes;
    std::uint32_t const luck =
        population_->group(individual) * config_.episodes + i % config_.episodes;
    trials.push_back({individual,
                      {seed_, Purpose::training_episode, generation, luck},
                      physics::Mode::training,
                      config_.normalise || has_archive ? i : Question::no_tally,
                      body(individual)});
  }
}

// A broken individual never ranks over a sound one, whatever the task takes for its worst.
std::vector<double> Lineage::fitness_of(Outcome const* training) const {
  std::vector<double> fitness(config_.population);
  double worst = setup_.task().worst_reward();
  for (double& value : fitness) {
    Score const score(training, config_.episodes);
    value = score.broken > 0 ? no_score : score.mean;
    if (score.broken == 0) worst = std::min(worst, value);
    training += config_.episodes;
  }
  std::replace(fitness.begin(), fitness.end(), no_score, worst);
  return fitness;
}

// A broken episode's last observations may be wild, and would spoil the statistics for good.
std::vector<int> Lineage::tallied_steps(Outcome const* training) const {
  std::vector<int> steps(config_.training_episodes());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    steps[i] = training[i].ending == physics::Ending::broken ? 0 : training[i].steps;
  }
  return steps;
}

}  // namespace yoke::evolve
