#include <fmt/format.h>

#include "checkpoint.hpp"
#include "commands.hpp"
#include "evolution/evaluators.hpp"
#include "model/model.hpp"
#include "results.hpp"
#include "transfer/device.hpp"
#include "yoke/evolution/batched.hpp"
#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {
namespace {

Setup make_setup(Settings const& settings,
                 std::function<OpenTask(physics::Labels const&)> const& open) {
  bool const resumes = !settings.checkpoint.empty();
  EarlierRun earlier = settings.start.empty() ? EarlierRun() : read_earlier_run(settings.start);
  physics::Labels const known = resumes ? load_labels(settings.checkpoint) : earlier.labels;
  // A recording has the columns that its controller knows, in the scale of its own training rows.
  physics::Labels columns;
  columns.observations = known.observations;
  Setup setup = {settings, open(columns), {}};
  setup.spec = evolution::spec_of(*setup.task);
  fit_to_task(setup.config, setup.spec);  // So that `yoke check` refuses what a run would.
  if (resumes) require_same_names(known, setup.spec);
  if (!settings.start.empty()) warm_start(std::move(earlier), setup);
  return setup;
}

void estimate_memory(Setup const& setup, run::Plan& plan) {
  evolution::Config const& config = setup.config;
  evolution::SteppedEvaluator const stepped(setup.task, setup.schedule);
  bool const copies_recording =
      setup.task == setup.recording && !transfer::device_shares_host_memory();
  int const trials =
      std::max(setup.training_episodes() +
                   stepped.episodes(Purpose::validation_episode, config.validation_episodes),
               stepped.episodes(Purpose::test_episode, config.test_episodes));
  int const slots = std::min(trials, std::max(stepped.schedule_for(setup.genes(), true).slots,
                                              copies_recording ? evolution::recorded_slots : 0));
  double const sums = 2.0 * trials * setup.spec.observations * sizeof(double);

  constexpr double world_bytes = 200e3;     // An upper estimate for a live episode.
  constexpr double stored_gene_bytes = 64;  // A champion as JSON, in a tree and as text.
  double const trial_bytes = 2.0 * trials * (sizeof(evolution::Trial) + sizeof(evolution::Outcome));
  plan.host_bytes = (setup.recording ? 0 : slots * world_bytes) + 2 * sums + trial_bytes +
                    (stored_gene_bytes + 2.0 * config.archive.cells * sizeof(float)) *
                        setup.repeats * setup.genes();

  constexpr int single_rows = 12;  // The champion, and at most so many of the search's own.
  double const rows =
      (config.algorithm == evolution::Algorithm::ga ? 2.0 : 1.0) * config.population +
      2.0 * config.archive.cells + single_rows +
      (has_archive(config) ? 8.0 * config.cma_mae.emitters : 0);
  double const genome_bytes = 1.0 * sizeof(float) * search::padded_genes(setup.genes());
  double const recorded_rows = copies_recording ? setup.recording->readings().inputs.rows() : 0;
  plan.device_bytes =
      sums + setup.repeats * rows * genome_bytes +
      sizeof(float) * (1.0 * slots * search::padded_genes(setup.shape().states()) +
                       recorded_rows * (setup.spec.observations + setup.spec.actions));
  if (auto const& task = setup.batched) {
    plan.device_bytes += batched_memory(task->creature, task->world, task->randomization,
                                        setup.schedule, setup.shape(), trials)
                             .total_bytes;
  }
  if (config.algorithm == evolution::Algorithm::full_cma) {
    double const covariance = evolution::covariance_bytes(setup.genes());
    plan.host_bytes += covariance;
    plan.device_bytes +=
        setup.repeats * (covariance + 2.0 * config.population * setup.genes() * sizeof(double));
  }
  if (is_sharded(config)) {
    plan.sharing.host_bytes = 2 * sums + trial_bytes;
    plan.sharing.device_bytes = sums + 1.0 * setup.repeats * config.population * genome_bytes;
  }
  plan.size_keys =
      "evolve.population, controller.hidden, controller.layers, evolve.episodes, evolve.slots, "
      "evolve.repeats or a "
      "descriptor's cells";
}

// The resolved deck has the lengths that were chosen.
void show_lengths(io::Deck& deck, engines::RecordingSettings const& settings,
                  engines::Recording const& recording) {
  auto const usual = engines::Windows::usual_lengths(settings, recording.readings(),
                                                     recording.baseline().slowest());
  auto const show = [&](char const* key, int rows, int usual_rows) {
    deck.restate(key, std::to_string(rows));
    if (rows == usual_rows) deck.drop_stored(key);  // A resume need not report it as a change.
  };
  show("task.window", recording.windows().lengths().window, usual.window);
  show("task.warm_up", recording.windows().lengths().warm_up, usual.warm_up);
}

run::Plan plan_setup(Setup setup) {
  run::Plan plan;
  int const shares =
      is_sharded(setup.config) ? setup.config.population / 2 : setup.training_episodes();
  plan.sharing = {shares, fmt::format("a generation has {} {}", shares,
                                      is_sharded(setup.config) ? "pairs" : "episodes")};
  plan.seeds = setup.repeats;
  estimate_memory(setup, plan);
  for (int i = 0; i <= (setup.repeats > 1 ? setup.repeats : 0); ++i)
    plan.files.push_back(policy_file_name(i));
  if (setup.recording) {
    plan.files.emplace_back("predictions.csv");
    plan.notes = setup.recording->readings().notes;
    plan.warnings = setup.recording->readings().warnings;
  }
  plan.start_with(
      [setup = std::move(setup)](run::Ranks const& ranks) { return make_workload(setup, ranks); });
  return plan;
}

}  // namespace

run::Plan plan(io::Deck& deck, std::uint64_t seed) {
  Settings const settings = read_settings(deck, seed);
  TaskSettings const task = read_task(deck);
  if (task.engine == TaskSettings::Engine::batched) {
    for (char const* const key : {"evolve.cohorts", "evolve.transfer", "evolve.launch"})
      deck.mark_unused(key, R"(task.engine is "batched")");
  }
  if (task.kind != TaskSettings::Kind::box2d)
    deck.mark_unused("curriculum.terrain", "only a creature has a terrain");
  deck.require(
      task.kind != TaskSettings::Kind::recorded || settings.config.curriculum.steps.empty(),
      "curriculum.steps", "left out for a recorded task, whose episodes have task.window rows");
  deck.refuse_unknown_keys();
  if (deck.keys_only() || !task.missing.empty()) return {0, 0, {}, {}, task.missing};
  Setup setup = make_setup(settings, [&](auto const& known) { return open_task(task, known); });
  if (setup.recording) {
    show_lengths(deck, task.recording, *setup.recording);
    if (task.recording.starts_from_baseline && !setup.started) start_from_baseline(setup);
  }
  return plan_setup(std::move(setup));
}

run::Plan plan_task(io::Deck& deck, std::uint64_t seed, std::shared_ptr<physics::Task const> task) {
  Settings const settings = read_settings(deck, seed);
  deck.refuse_unknown_keys();
  if (deck.keys_only()) return {};
  return plan_setup(
      make_setup(settings, [&](auto const& /*known*/) { return OpenTask{std::move(task)}; }));
}

std::string drawing(io::Deck deck, std::uint64_t seed) {
  deck.choice("workload", {}, {"evolve"}, {});
  deck.choice("task.kind", 0, {"box2d"}, {});
  return model::drawing(model::read_creature(deck), {seed, Purpose::test_episode});
}

}  // namespace yoke::evolve
