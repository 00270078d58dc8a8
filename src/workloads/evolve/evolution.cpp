#include "evolution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "population.hpp"
#include "score.hpp"
#include "verdict.hpp"
#include "yoke/core/stopwatch.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::evolve {
namespace {

constexpr double no_score = -std::numeric_limits<double>::infinity();

// The columns of the history that the run reads back.
enum Column { steps_column = 1, best_column = 2, validation_column = 3, broken_column = 7 };

std::vector<io::Column> history_columns() {
  return {{"generation"},
          {"steps"},
          {"best_fitness", "reward"},
          {"validation_fitness", "reward"},
          {"top_training_fitness", "reward"},
          {"mean_training_fitness", "reward"},
          {"training_fall_rate"},
          {"broken_episodes"}};
}

class Evolution final : public run::Workload {
 public:
  Evolution(Config const& config, std::shared_ptr<physics::Task const> task)
      : config_(config),
        task_(std::move(task)),
        population_(make_population(config, config.shape(*task_), choose_schedule(config, *task_))),
        history_{history_columns(), {}} {}

  [[nodiscard]] io::Table const& history() const override { return history_; }
  [[nodiscard]] bool done() const override { return stops_after(generations()); }
  [[nodiscard]] bool overshot() const override { return stops_after(generations() - 1); }

  [[nodiscard]] run::Progress progress() const override {
    double const steps = latest(steps_column, 0);
    double fraction = 1.0 * generations() / config_.generations;
    if (config_.max_steps > 0) {
      fraction = std::max(fraction, steps / static_cast<double>(config_.max_steps));
    }
    return {fraction, steps, "steps",
            fmt::format("generation {}, best {:.1f}", generations(), latest(best_column, 0))};
  }

  // Validation shares the generation's rollout. Its long episodes go first, to shorten the tail.
  void advance() override {
    int const validated =
        generations() % config_.validate_every == 0 ? config_.validation_episodes : 0;
    auto trials = judging(population_->candidate(), Purpose::validation_episode, validated);
    add_training(trials);
    auto const outcomes = roll_out(*task_, population_->controllers(), trials, time_.rollouts);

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
    history_.add_row({generations() + 1.0, latest(steps_column, 0) + all.steps, best, validation,
                      *std::max_element(fitness.begin(), fitness.end()), trained.mean,
                      trained.fall_rate, 1.0 * all.broken});
  }

  void save(io::Hdf5Writer& checkpoint) const override {
    checkpoint.write(
        {"history", {{"generation", history_.rows()}, {"column", history_.columns.size()}}},
        history_.values);
    checkpoint.note("physics_seconds", time_.rollouts.physics);
    checkpoint.note("networks_seconds", time_.rollouts.networks);
    checkpoint.note("waiting_seconds", time_.rollouts.waiting);
    checkpoint.note("search_seconds", time_.search);
    population_->save(checkpoint);
  }

  void load(io::Hdf5Reader const& checkpoint) override {
    history_.values = checkpoint.read<double>("history");
    time_ = {{checkpoint.number("physics_seconds"), checkpoint.number("networks_seconds"),
              checkpoint.number("waiting_seconds")},
             checkpoint.number("search_seconds")};
    population_->load(checkpoint, generations());
  }

  run::Findings finish(io::Hdf5Writer& arrays) override {
    Score const last(roll_out(
        *task_, population_->controllers(),
        judging(population_->candidate(), Purpose::validation_episode, config_.validation_episodes),
        time_.rollouts));
    Verdict verdict;
    verdict.best_fitness = contest(last.mean);
    verdict.champion = population_->champion();
    verdict.trials = judging(0, Purpose::test_episode, config_.test_episodes);
    verdict.outcomes =
        roll_out(*task_, population_->champion_controllers(), verdict.trials, time_.rollouts);
    auto const broken = history_.column(broken_column);
    verdict.earlier_broken = std::accumulate(broken.begin(), broken.end(), 1.0 * last.broken);
    verdict.earlier_steps = latest(steps_column, 0) + last.steps;
    verdict.time = time_;
    return present(verdict, history_, *task_, arrays);
  }

 private:
  [[nodiscard]] int generations() const { return static_cast<int>(history_.rows()); }

  [[nodiscard]] double latest(Column column, double at_first) const {
    return generations() == 0 ? at_first : history_.at(generations() - 1, column);
  }

  // Each of these conditions, once met, stays met.
  [[nodiscard]] bool stops_after(int count) const {
    if (count <= 0) return false;
    auto const max_steps = static_cast<double>(config_.max_steps);
    return count >= config_.generations || history_.at(count - 1, best_column) >= config_.target ||
           (max_steps > 0 && history_.at(count - 1, steps_column) >= max_steps);
  }

  // Crowns the candidate if its validation score is the best so far. Returns the champion's.
  double contest(double validation) {
    double const best = latest(best_column, no_score);
    if (validation > best) population_->crown();
    return std::max(validation, best);
  }

  [[nodiscard]] std::vector<Trial> judging(int genome, Purpose purpose, int count) const {
    std::vector<Trial> trials(count);
    for (int i = 0; i < count; ++i) {
      trials[i] = {genome, {config_.seed, purpose, 0, static_cast<std::uint32_t>(i)}};
    }
    return trials;
  }

  void add_training(std::vector<Trial>& trials) const {
    auto const generation = static_cast<std::uint32_t>(generations());
    for (int i = 0; i < config_.training_episodes(); ++i) {
      int const individual = i / config_.episodes;
      std::uint32_t const luck =
          population_->group(individual) * config_.episodes + i % config_.episodes;
      trials.push_back({individual,
                        {config_.seed, Purpose::training_episode, generation, luck},
                        physics::Mode::training,
                        config_.normalise ? i : Question::no_tally});
    }
  }

  [[nodiscard]] std::vector<double> fitness_of(Outcome const* training) const {
    std::vector<double> fitness(config_.population);
    for (double& value : fitness) {
      Score const score(training, config_.episodes);
      value = score.broken > 0 ? task_->worst_reward() : score.mean;
      training += config_.episodes;
    }
    return fitness;
  }

  // A broken episode's last observations may be wild, and would spoil the statistics for good.
  [[nodiscard]] std::vector<int> tallied_steps(Outcome const* training) const {
    std::vector<int> steps(config_.training_episodes());
    for (std::size_t i = 0; i < steps.size(); ++i) {
      steps[i] = training[i].ending == physics::Ending::broken ? 0 : training[i].steps;
    }
    return steps;
  }

  Config config_;
  std::shared_ptr<physics::Task const> task_;
  std::unique_ptr<Population> population_;
  io::Table history_;
  RunTime time_;
};

}  // namespace

std::unique_ptr<run::Workload> make_evolution(Config const& config,
                                              std::shared_ptr<physics::Task const> task) {
  return std::make_unique<Evolution>(config, std::move(task));
}

}  // namespace yoke::evolve
