#include "yoke/evolution/evolution.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "core/runtime.hpp"
#include "history.hpp"
#include "matching.hpp"
#include "search_for.hpp"
#include "training.hpp"
#include "transfer/device.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::evolution {
namespace {

std::unique_ptr<search::Search> make_search(Exec const& exec, Config const& config, int attempt,
                                            neural::Shape const& shape, int genes,
                                            search::Shards const& shards) {
  search::Problem problem{
      search::offshoot(config.seed, attempt),
      config.population,
      neural::initial_spread(shape, config.initial_scale),
      neural::step_spread(shape),
      {shape.links(), shape.link_weights(), shape.link_sources(), shape.features()},
      attempt == 0 ? config.initial_population : std::vector<std::vector<float>>()};
  problem.initial_spread.resize(genes, 0);
  problem.step_spread.resize(genes, 1);
  return search_for(exec, config, problem, shards);
}

struct Champion {
  std::vector<float> genome;  // With its body genes.
  ObservationStats stats;
};

// A candidate's validation, once its own evaluator has played it.
struct Validation {
  // Takes the oracle's outcomes, which have the last word if there are any.
  [[nodiscard]] double fitness(std::vector<Outcome> const& judged) const {
    return judged.empty() ? own_fitness : Score(judged).mean;
  }

  Champion candidate;
  int generation;  // The generations that made the candidate.
  double own_fitness;
  Evaluator::Pending verdict;  // It is empty without an oracle.
};

}  // namespace

struct Evolution::State {
  // Returns the generations that made the candidate whose validation is in the row, or under way
  // then.
  [[nodiscard]] int validated_in(int row) const { return row - row % config.validate_every; }

  [[nodiscard]] DeviceVector<float const> unpadded(DeviceMatrix<float const> const& rows,
                                                   std::size_t row) const {
    return Kokkos::subview(rows, row, std::pair(0, genes));
  }

  [[nodiscard]] Champion candidate() const {
    return {to_host(exec, unpadded(search->ask(), search->candidate())), stats};
  }

  // Returns this shard's part of it.
  [[nodiscard]] std::vector<Trial> validation() const {
    auto const all = evaluator->judging_trials(config.seed, Purpose::validation_episode,
                                               config.validation_episodes, search->candidate());
    auto const [first, end] = shards.share(static_cast<int>(all.size()));
    return {all.begin() + first, all.begin() + end};
  }

  [[nodiscard]] neural::Policy policy_of(Champion const& one) const {
    return with_labels(with_genes({shape, {}, one.stats.mean, one.stats.scale}, one.genome),
                       task.labels);
  }

  [[nodiscard]] Evaluator::Pending ask_oracle(Champion const& one, Purpose purpose,
                                              int episodes) const {
    if (!evaluator->oracle) return {};
    return evaluator->oracle->submit({{policy_of(one)}},
                                     evaluator->judging_trials(config.seed, purpose, episodes));
  }

  [[nodiscard]] Validation start_validation(Champion one, int generation) const {
    auto verdict = ask_oracle(one, Purpose::validation_episode, config.validation_episodes);
    return {std::move(one), generation, 0, std::move(verdict)};
  }

  // Returns the oracle's outcomes, or none without one.
  std::vector<Outcome> await(Evaluator::Pending const& verdict, Timing& total) const {
    if (!verdict) return {};
    Region const region("yoke::evolve::oracle");
    evaluator->oracle->timing = total;
    auto outcomes = verdict();
    total = evaluator->oracle->timing;
    for (Outcome& outcome : outcomes) mark_if_broken(outcome, task.worst_reward);
    return outcomes;
  }

  // The oracle has until the next validation is due. The first row needs a champion at once.
  [[nodiscard]] bool verdict_is_due(int row) const {
    return !evaluator->oracle || row == 0 || (row + 1) % config.validate_every == 0;
  }

  // Returns the first of this shard's individuals, and one past its last.
  [[nodiscard]] std::pair<int, int> individuals() const {
    if (!is_sharded(config)) return {0, config.population};
    auto const [first, end] = shards.share(config.population / 2);
    return {2 * first, 2 * end};
  }

  void add_training(std::vector<Trial>& trials) const {
    // An elite is never played again, so its rivals must play the episodes that it played.
    auto const generation =
        static_cast<std::uint32_t>(has_archive(config) ? 0 : history.generations());
    int const observed =
        is_sharded(config) ? ample_observed_episodes : evaluator->observed_episodes;
    Easing const easing = history.easing();
    auto const [first, end] = individuals();
    trials.reserve(trials.size() + std::size_t{1} * (end - first) * config.episodes);
    for (int i = first * config.episodes; i < end * config.episodes; ++i) {
      int const individual = i / config.episodes;
      std::uint32_t const episode =
          search->group(individual) * config.episodes + i % config.episodes;
      trials.push_back({individual - first,
                        {config.seed, Purpose::training_episode, generation, episode},
                        has_archive(config) || (config.normalise && i < observed)});
      trials.back().easing = easing;
    }
  }

  std::vector<Outcome> evaluate(Evaluator& player, DeviceMatrix<float const> const& rows,
                                ObservationStats const& seen_through,
                                std::vector<Trial> const& trials, Timing& total) const {
    Region const region("yoke::evolve::rollout");
    Genomes genomes = {{{shape, {}, seen_through.mean, seen_through.scale}},
                       rows.data(),
                       rows.extent_int(0),
                       rows.extent_int(1)};
    genomes.policies[0].body.resize(task.body_genes);
    player.timing = total;
    auto outcomes = trials.empty() ? std::vector<Outcome>() : player.evaluate(genomes, trials);
    total = player.timing;
    if (outcomes.size() != trials.size())
      throw std::length_error("an evaluator must give an outcome for each trial");
    for (Outcome& outcome : outcomes) mark_if_broken(outcome, task.worst_reward);
    return outcomes;
  }

  void tell(std::vector<double> const& fitness, Outcome const* training, int episodes) {
    if (has_archive(config))
      to_device(exec, dynamic_cast<search::Archive&>(*search).cells(),
                archive_cells(config, task, training));
    // Under other statistics an elite would no longer do what won it its cell.
    if (config.normalise &&
        (!has_archive(config) || history.generations() < config.archive.warm_up))
      add_observations(stats, training, episodes, config.variance_floor, shards);
    to_device(exec, device_fitness, fitness);
    search->tell(device_fitness);
    wait_for_search();
  }

  // Returns the fitness in each cell of the archive, if there is one.
  [[nodiscard]] std::vector<double> elite_fitness() const {
    if (!has_archive(config)) return {};
    return to_host(exec, Kokkos::subview(search->scalars(), std::pair(0, config.archive.cells)));
  }

  // Starts the search of the history's attempt.
  void start_search() {
    search.reset();  // Two might not fit.
    search = make_search(exec, config, history.attempt().number, shape, genes, shards);
    wait_for_search();
  }

  void wait_for_search() const {
    transfer::check_launches();
    exec.fence();  // An evaluator may read the genomes on any stream.
  }

  std::shared_ptr<Evaluator> evaluator;
  Config const config;
  TaskSpec const& task = evaluator->task;
  neural::Shape const shape = shape_of(config, task);
  int const genes = shape.genes() + task.body_genes;
  Exec const exec = {};
  bool const shares_search = is_sharded(config) && evaluator->local != nullptr;
  search::Shards const shards = shares_search ? evaluator->shards : search::Shards();
  Evaluator& shard_player = shares_search ? *evaluator->local : *evaluator;
  std::unique_ptr<search::Search> search = {};
  DeviceVector<double> device_fitness{labelled(exec, "yoke::evolution::fitness"),
                                      static_cast<std::size_t>(config.population)};
  ObservationStats stats = config.initial_stats;
  Champion champion = {std::vector<float>(genes), stats};
  History history = {config, evaluator->oracle != nullptr};
  Timing timing = {};
  std::optional<Validation> pending = {};
};

Evolution::Evolution(Config const& config, std::shared_ptr<Evaluator> evaluator)
    : state_(nullptr, [](State* state) { delete state; }) {
  Config fitted = fit_to_task(config, evaluator->task);
  if (auto const reason = transfer::missing_device()) throw std::runtime_error(*reason);
  ensure_kokkos();
  state_.reset(new State{std::move(evaluator), std::move(fitted)});
  state_->start_search();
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
  bool const validates = generations() % config.validate_every == 0;
  std::optional<Validation> pending =
      validates ? state.start_validation(state.candidate(), generations()) : state.pending;
  auto trials = validates ? state.validation() : std::vector<Trial>();
  int const validated = static_cast<int>(trials.size());
  state.add_training(trials);
  auto outcomes =
      state.evaluate(state.shard_player, state.search->ask(), state.stats, trials, state.timing);
  Stopwatch clock;
  std::for_each(outcomes.begin() + validated, outcomes.end(), [&](Outcome& outcome) {
    if (outcome.ending == physics::Ending::fell || outcome.ending == physics::Ending::stalled)
      outcome.reward -= state.history.fall_penalty();
  });
  Score const own(validates ? gathered_scores(outcomes.data(), validated, state.shards)
                            : std::vector<Outcome>());
  if (validates) pending->own_fitness = own.mean;
  Outcome const* const trained = outcomes.data() + validated;
  int const episodes = static_cast<int>(trials.size()) - validated;
  Training const training(config, trained, episodes / config.episodes, state.task.worst_reward,
                          state.shards);
  (state.shares_search ? state.timing.waiting : state.timing.search) += clock.lap();
  bool const reports = pending && state.verdict_is_due(generations());
  auto const judged =
      reports ? state.await(pending->verdict, state.timing) : std::vector<Outcome>();

  Region const region("yoke::evolve::search");
  clock.lap();
  History& history = state.history;
  double const validation =
      reports ? pending->fitness(judged) : history.latest(validation_column, no_score);
  double const own_fitness = reports ? pending->own_fitness : history.latest_batched();
  if (reports && validation > history.latest(best_column, no_score))
    state.champion = pending->candidate;
  state.pending = reports ? std::nullopt : pending;
  state.tell(training.fitness, trained, episodes);

  Score const verdict(judged);
  auto elites = state.elite_fitness();
  elites.erase(std::remove(elites.begin(), elites.end(), no_score), elites.end());
  history.add({training.steps + own.steps + verdict.steps, validation,
               *std::max_element(training.fitness.begin(), training.fitness.end()), training.mean,
               training.fall_rate, training.broken + own.broken + verdict.broken,
               static_cast<double>(elites.size()),
               elites.empty() ? state.task.worst_reward : Estimate(elites).mean, own_fitness});
  if (history.attempt().first_generation == generations()) state.start_search();
  state.timing.search += clock.seconds();
}

// Each of these conditions, once met, stays met.
bool Evolution::done_after(int count) const {
  if (count <= 0) return false;
  Config const& config = state_->config;
  auto const max_steps = static_cast<double>(config.max_steps);
  return count >= config.generations || history().at(count - 1, best_column) >= config.target ||
         (max_steps > 0 && history().at(count - 1, steps_column) >= max_steps);
}

io::Table const& Evolution::history() const { return state_->history.table(); }

RunResult Evolution::best_so_far() const {
  if (generations() == 0)
    throw std::logic_error("an evolution has no champion before its first generation");
  State const& state = *state_;
  RunResult result;
  result.seed = state.config.seed;
  result.history = history();
  result.champion = state.policy_of(state.champion);
  auto const scores = history().column(best_column);
  result.best_fitness = scores.back();
  // A validation is of the candidate that the generations before its start have made.
  auto const row = std::find(scores.begin(), scores.end(), result.best_fitness) - scores.begin();
  result.champion_generation = state.validated_in(static_cast<int>(row));
  auto const broken = history().column(broken_column);
  result.broken_episodes = std::accumulate(broken.begin(), broken.end(), 0.0);
  result.steps = state.history.latest(steps_column, 0);
  result.timing = state.timing;
  return result;
}

RunResult Evolution::finish() const {
  Region const region("yoke::evolve::test");
  State const& state = *state_;
  RunResult result = best_so_far();
  Config const& config = state.config;
  auto const counted = [&](std::vector<Outcome> outcomes) {
    Score const score(outcomes);
    result.broken_episodes += score.broken;
    result.steps += score.steps;
    return outcomes;
  };
  Champion champion = state.champion;
  // Returns the validation's score, and takes its candidate if that is the best.
  auto const conclude = [&](Validation const& validation) {
    double const fitness =
        validation.fitness(counted(state.await(validation.verdict, result.timing)));
    if (!(fitness > result.best_fitness)) return fitness;
    champion = validation.candidate;
    result.champion_generation = validation.generation;
    return result.best_fitness = fitness;
  };
  Validation last = state.start_validation(state.candidate(), generations());
  auto const own = state.evaluate(state.shard_player, state.search->ask(), state.stats,
                                  state.validation(), result.timing);
  last.own_fitness =
      Score(counted(gathered_scores(own.data(), static_cast<int>(own.size()), state.shards))).mean;
  if (state.pending) conclude(*state.pending);
  double const fitness = conclude(last);
  std::size_t const columns = history().columns.size();
  double* const row = &result.history.values[(generations() - 1) * columns];
  // If the last generation had a validation of its own, the row shows the better of the two. With
  // an oracle, it shows how both judge the last candidate.
  bool const had_own = !last.verdict && (generations() - 1) % config.validate_every == 0;
  row[validation_column] = had_own ? std::max(row[validation_column], fitness) : fitness;
  if (last.verdict) row[columns - 1] = last.own_fitness;
  row[best_column] = result.best_fitness;
  result.champion = state.policy_of(champion);

  auto const verdict = state.ask_oracle(champion, Purpose::test_episode, config.test_episodes);
  champion.genome.resize(search::padded_genes(state.genes));
  auto const genome = copied(state.exec, "yoke::evolution::champion", champion.genome);
  result.test = counted(state.evaluate(
      *state.evaluator, DeviceMatrix<float const>(genome.data(), 1, genome.size()), champion.stats,
      state.evaluator->judging_trials(config.seed, Purpose::test_episode, config.test_episodes),
      result.timing));
  if (verdict)
    result.batched_test = std::exchange(result.test, counted(state.await(verdict, result.timing)));
  result.test_fitness = Score(result.test).mean;
  if (!has_archive(config)) return result;
  result.elites = {state.elite_fitness(), {}, state.stats.mean, state.stats.scale};
  auto const padded = to_host(
      state.exec,
      Kokkos::subview(state.search->state(), std::pair(0, config.archive.cells), Kokkos::ALL));
  for (auto first = padded.begin(); first != padded.end(); first += genome.size())
    result.elites.genomes.insert(result.elites.genomes.end(), first, first + state.genes);
  return result;
}

Snapshot Evolution::snapshot() const {
  State const& state = *state_;
  Validation const pending = state.pending.value_or(Validation());
  return {history().values,
          state.timing,
          state.search->state().extent(0),
          [&state](std::size_t row) {
            return to_host(state.exec, state.unpadded(state.search->state(), row));
          },
          to_host(state.exec, state.search->scalars()),
          state.stats,
          state.champion.stats,
          state.champion.genome,
          pending.candidate.genome,
          pending.candidate.stats,
          pending.own_fitness};
}

void Evolution::restore(Snapshot const& snapshot) {
  State& state = *state_;
  auto const fits = [&](ObservationStats const& stats) {
    return stats.totals.size() == state.stats.totals.size() &&
           stats.mean.size() == state.stats.mean.size() && stats.scale.size() == stats.mean.size();
  };
  bool const has_candidate = !snapshot.candidate.empty();
  if (!fits(snapshot.stats) || !fits(snapshot.champion_stats) ||
      snapshot.champion.size() != state.champion.genome.size() ||
      (has_candidate &&
       (!fits(snapshot.candidate_stats) || snapshot.candidate.size() != snapshot.champion.size())))
    throw std::length_error("the snapshot is of another task or controller");
  state.history.restore(snapshot.history);
  state.start_search();
  DeviceMatrix<float> const rows = state.search->state();
  for (std::size_t i = 0; i < rows.extent(0); ++i)
    to_device(state.exec, Kokkos::subview(rows, i, std::pair(0, state.genes)),
              snapshot.search_row(i));
  to_device(state.exec, state.search->scalars(), snapshot.search_scalars);
  state.timing = snapshot.timing;
  state.stats = snapshot.stats;
  state.champion = {snapshot.champion, snapshot.champion_stats};
  state.pending.reset();
  if (has_candidate) {
    state.pending = state.start_validation({snapshot.candidate, snapshot.candidate_stats},
                                           state.validated_in(generations()));
    state.pending->own_fitness = snapshot.candidate_batched_fitness;
  }
  state.search->restore(generations() - state.history.attempt().first_generation);
  state.wait_for_search();
}

}  // namespace yoke::evolution
