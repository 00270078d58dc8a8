#include "yoke/evolution/evolution.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/runtime.hpp"
#include "matching.hpp"
#include "score.hpp"
#include "transfer/device.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/search/search.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::evolution {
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

std::unique_ptr<search::Search> make_search(Exec const& exec, Config const& config,
                                            neural::Shape const& shape, int genes) {
  search::Problem problem{
      config.seed,
      config.population,
      neural::initial_spread(shape, config.initial_scale),
      neural::step_spread(shape),
      {shape.links(), shape.link_weights(), shape.link_sources(), shape.features()},
      config.initial_population};
  problem.initial_spread.resize(genes, 0);
  problem.step_spread.resize(genes, 1);
  if (config.algorithm == Algorithm::es) return search::make_es(exec, problem, config.es);
  if (config.algorithm == Algorithm::ga) return search::make_ga(exec, problem, config.ga);
  if (config.algorithm == Algorithm::cma) return search::make_cma(exec, problem, config.cma);
  return search::make_archive(exec, problem, config.archive);
}

// A broken individual never ranks over a sound one, whatever the task takes for its worst.
std::vector<double> fitness_of(Config const& config, Outcome const* training, double worst) {
  std::vector<double> fitness(config.population);
  for (double& value : fitness) {
    Score const score(training, config.episodes);
    value = score.broken > 0 ? no_score : score.mean;
    if (score.broken == 0) worst = std::min(worst, value);
    training += config.episodes;
  }
  std::replace(fitness.begin(), fitness.end(), no_score, worst);
  return fitness;
}

struct Champion {
  std::vector<float> genome;  // With its body genes.
  ObservationStats stats;
};

}  // namespace

struct Evolution::State {
  [[nodiscard]] double latest(Column column, double at_first) const {
    return history.rows() == 0 ? at_first : history.at(history.rows() - 1, column);
  }

  [[nodiscard]] DeviceVector<float const> unpadded(DeviceMatrix<float const> const& rows,
                                                   std::size_t row) const {
    return Kokkos::subview(rows, row, std::pair(0, genes));
  }

  [[nodiscard]] Champion candidate() const {
    return {to_host(exec, unpadded(search->ask(), search->candidate())), stats};
  }

  [[nodiscard]] std::vector<Trial> validation() const {
    return evaluator->judging_trials(config.seed, Purpose::validation_episode,
                                     config.validation_episodes, search->candidate());
  }

  void add_training(std::vector<Trial>& trials) const {
    // An elite is never played again, so its rivals must play the episodes that it played.
    auto const generation = static_cast<std::uint32_t>(archive != nullptr ? 0 : history.rows());
    for (int i = 0; i < config.population * config.episodes; ++i) {
      int const individual = i / config.episodes;
      std::uint32_t const episode =
          search->group(individual) * config.episodes + i % config.episodes;
      trials.push_back({individual,
                        {config.seed, Purpose::training_episode, generation, episode},
                        config.normalise || archive != nullptr});
    }
  }

  std::vector<Outcome> evaluate(DeviceMatrix<float const> const& rows,
                                ObservationStats const& seen_through,
                                std::vector<Trial> const& trials, Timing& total) const {
    Region const region("yoke::evolve::rollout");
    Genomes genomes = {{{shape, {}, seen_through.mean, seen_through.scale}},
                       rows.data(),
                       rows.extent_int(0),
                       rows.extent_int(1)};
    genomes.policies[0].body.resize(task.body_genes);
    evaluator->timing = total;
    auto outcomes = evaluator->evaluate(genomes, trials);
    total = evaluator->timing;
    if (outcomes.size() != trials.size())
      throw std::length_error("an evaluator must give an outcome for each trial");
    for (Outcome& outcome : outcomes) mark_if_broken(outcome, task.worst_reward);
    return outcomes;
  }

  void tell(std::vector<double> const& fitness, Outcome const* training) {
    if (archive != nullptr)
      to_device(exec, archive->cells(), archive_cells(config, task, training));
    // Under other statistics an elite would no longer do what won it its cell.
    if (config.normalise &&
        (archive == nullptr || static_cast<int>(history.rows()) < config.archive.warm_up))
      add_observations(stats, training, config.population * config.episodes, config.variance_floor);
    to_device(exec, device_fitness, fitness);
    search->tell(device_fitness);
    wait_for_search();
  }

  void wait_for_search() const {
    transfer::check_launches();
    exec.fence();  // An evaluator may read the genomes on any stream.
  }

  [[nodiscard]] RunResult result(io::Table const& rows, Champion const& best) const {
    if (rows.rows() == 0)
      throw std::logic_error("an evolution has no champion before its first generation");
    RunResult result;
    result.seed = config.seed;
    result.history = rows;
    auto const body = best.genome.begin() + shape.genes();
    result.champion = with_labels(
        {shape, {best.genome.begin(), body}, best.stats.mean, best.stats.scale}, task.labels);
    result.champion.body.assign(body, best.genome.end());
    result.best_fitness = rows.column(best_column).back();
    // A row's validation is of the candidate that the generations before it have made. If no saved
    // row has the score, it is that of the validation after the last one.
    auto const scores = history.column(best_column);
    result.champion_generation = static_cast<int>(
        std::find(scores.begin(), scores.end(), result.best_fitness) - scores.begin());
    auto const broken = rows.column(broken_column);
    result.broken_episodes = std::accumulate(broken.begin(), broken.end(), 0.0);
    result.steps = latest(steps_column, 0);
    result.timing = timing;
    return result;
  }

  std::shared_ptr<Evaluator> evaluator;
  Config const config;
  TaskSpec const& task = evaluator->task;
  neural::Shape const shape = shape_of(config, task);
  int const genes = shape.genes() + task.body_genes;
  Exec const exec = {};
  std::unique_ptr<search::Search> search = make_search(exec, config, shape, genes);
  search::Archive* archive = dynamic_cast<search::Archive*>(search.get());
  DeviceVector<double> device_fitness{labelled(exec, "yoke::evolution::fitness"),
                                      static_cast<std::size_t>(config.population)};
  ObservationStats stats = config.initial_stats;
  Champion champion = {std::vector<float>(genes), stats};
  io::Table history = {history_columns(config.algorithm), {}};
  Timing timing = {};
};

Evolution::Evolution(Config const& config, std::shared_ptr<Evaluator> evaluator)
    : state_(nullptr, [](State* state) { delete state; }) {
  Config fitted = fit_to_task(config, evaluator->task);
  if (auto const reason = transfer::missing_device()) throw std::runtime_error(*reason);
  ensure_kokkos();
  state_.reset(new State{std::move(evaluator), std::move(fitted)});
  state_->wait_for_search();
}

RunResult Evolution::run(StopToken const& stop,
                         std::function<void(Evolution const&)> const& on_generation) {
  StopScope const scope(stop);
  while (!done()) {
    throw_if_stopped();
    advance();
    if (on_generation) on_generation(*this);
  }
  return finish();
}

// Validation shares the generation's evaluation. Its long episodes go first, to shorten the tail.
void Evolution::advance() {
  State& state = *state_;
  Config const& config = state.config;
  auto trials =
      generations() % config.validate_every == 0 ? state.validation() : std::vector<Trial>();
  int const validated = static_cast<int>(trials.size());
  state.add_training(trials);
  auto const outcomes = state.evaluate(state.search->ask(), state.stats, trials, state.timing);

  Region const region("yoke::evolve::search");
  Stopwatch const clock;
  double const best = state.latest(best_column, no_score);
  double const validation = validated > 0 ? Score(outcomes.data(), validated).mean
                                          : state.latest(validation_column, no_score);
  if (validation > best) state.champion = state.candidate();
  Outcome const* const training = &outcomes[validated];
  auto const fitness = fitness_of(config, training, state.task.worst_reward);
  state.tell(fitness, training);
  state.timing.search += clock.seconds();

  Score const all(outcomes);
  Score const trained(training, config.population * config.episodes);
  std::vector<double> row = {generations() + 1.0,
                             state.latest(steps_column, 0) + all.steps,
                             std::max(validation, best),
                             validation,
                             *std::max_element(fitness.begin(), fitness.end()),
                             trained.mean,
                             trained.fall_rate,
                             1.0 * all.broken};
  if (state.archive != nullptr) {
    auto elites = to_host(state.exec, state.archive->scalars());
    elites.erase(std::remove(elites.begin(), elites.end(), no_score), elites.end());
    row.insert(row.end(), {static_cast<double>(elites.size()),
                           elites.empty() ? state.task.worst_reward : Estimate(elites).mean});
  }
  state.history.add_row(row);
}

// Each of these conditions, once met, stays met.
bool Evolution::done_after(int count) const {
  if (count <= 0) return false;
  Config const& config = state_->config;
  auto const max_steps = static_cast<double>(config.max_steps);
  return count >= config.generations || history().at(count - 1, best_column) >= config.target ||
         (max_steps > 0 && history().at(count - 1, steps_column) >= max_steps);
}

io::Table const& Evolution::history() const { return state_->history; }

RunResult Evolution::best_so_far() const { return state_->result(history(), state_->champion); }

RunResult Evolution::finish() const {
  Region const region("yoke::evolve::test");
  State const& state = *state_;
  RunResult result = best_so_far();
  Timing timing = state.timing;
  Score const last(state.evaluate(state.search->ask(), state.stats, state.validation(), timing));
  Champion champion = last.mean > result.best_fitness ? state.candidate() : state.champion;
  double* const row = &result.history.values[(generations() - 1) * history().columns.size()];
  // If the last generation had a validation of its own, the row shows the better of the two.
  bool const had_own = (generations() - 1) % state.config.validate_every == 0;
  row[validation_column] = had_own ? std::max(row[validation_column], last.mean) : last.mean;
  row[best_column] = std::max(last.mean, result.best_fitness);
  result = state.result(result.history, champion);

  champion.genome.resize(search::padded_genes(state.genes));
  auto const genome = copied(state.exec, "yoke::evolution::champion", champion.genome);
  result.test =
      state.evaluate(DeviceMatrix<float const>(genome.data(), 1, genome.size()), champion.stats,
                     state.evaluator->judging_trials(state.config.seed, Purpose::test_episode,
                                                     state.config.test_episodes),
                     timing);
  Score const test(result.test);
  result.test_fitness = test.mean;
  result.broken_episodes += last.broken + test.broken;
  result.steps += last.steps + test.steps;
  result.timing = timing;
  if (state.archive == nullptr) return result;
  result.elites = {
      to_host(state.exec, state.search->scalars()), {}, state.stats.mean, state.stats.scale};
  auto const padded = to_host(state.exec, state.search->state());
  for (auto first = padded.begin(); first != padded.end(); first += genome.size())
    result.elites.genomes.insert(result.elites.genomes.end(), first, first + state.genes);
  return result;
}

Snapshot Evolution::snapshot() const {
  State const& state = *state_;
  return {state.history.values,
          state.timing,
          state.search->state().extent(0),
          [&state](std::size_t row) {
            return to_host(state.exec, state.unpadded(state.search->state(), row));
          },
          to_host(state.exec, state.search->scalars()),
          state.stats,
          state.champion.stats,
          state.champion.genome};
}

void Evolution::restore(Snapshot const& snapshot) {
  State& state = *state_;
  auto const fits = [&](ObservationStats const& stats) {
    return stats.totals.size() == state.stats.totals.size() &&
           stats.mean.size() == state.stats.mean.size() && stats.scale.size() == stats.mean.size();
  };
  if (!fits(snapshot.stats) || !fits(snapshot.champion_stats) ||
      snapshot.champion.size() != state.champion.genome.size())
    throw std::length_error("the snapshot is of another task or controller");
  DeviceMatrix<float> const rows = state.search->state();
  for (std::size_t i = 0; i < rows.extent(0); ++i)
    to_device(state.exec, Kokkos::subview(rows, i, std::pair(0, state.genes)),
              snapshot.search_row(i));
  to_device(state.exec, state.search->scalars(), snapshot.search_scalars);
  state.history.values = snapshot.history;
  state.timing = snapshot.timing;
  state.stats = snapshot.stats;
  state.champion = {snapshot.champion, snapshot.champion_stats};
  state.search->restore(generations());
  state.wait_for_search();
}

}  // namespace yoke::evolution
