#include <fmt/format.h>

#include "evolution.hpp"
#include "population.hpp"
#include "rollout.hpp"
#include "verdict.hpp"
#include "yoke/physics/creature.hpp"
#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {
namespace {

run::Plan plan_setup(Setup setup) {
  Config const& config = setup.config;
  constexpr double stored_gene_bytes = 64;  // A champion as JSON, in a tree and as text.
  constexpr double episode_bytes = 2.0 * (sizeof(Trial) + sizeof(Outcome));
  double const worlds = setup.source.recording ? 0 : config.schedule.slots * physics::world_bytes;
  double const archive = 1.0 * config.archive.cells * sizeof(float);
  run::Plan plan = {
      worlds + longest_rollout(setup) * episode_bytes +
          (stored_gene_bytes + archive) * config.repeats * setup.genes(),
      config.repeats * population_bytes(setup),
      "evolve.population, controller.hidden, evolve.episodes, evolve.slots, evolve.repeats or "
      "a descriptor's cells",
      {}};
  plan.sharing = {config.training_episodes(),
                  fmt::format("a generation has {} episodes", config.training_episodes())};
  plan.files = {policy_file_name(0)};
  for (int i = 1; config.repeats > 1 && i <= config.repeats; ++i)
    plan.files.push_back(policy_file_name(i));
  if (auto const& recording = setup.source.recording) {
    plan.files.emplace_back("predictions.csv");
    plan.notes = recording->readings().notes;
    plan.warnings = recording->readings().warnings;
  }
  plan.start_with(
      [setup = std::move(setup)](run::Ranks const& ranks) { return make_evolution(setup, ranks); });
  return plan;
}

}  // namespace

run::Plan plan(io::Deck& deck, std::uint64_t seed) {
  Config const config = read_config(deck, seed);
  SourceKeys const keys = read_source(deck);
  deck.refuse_unknown_keys();
  check_together(deck, config);
  if (deck.keys_only() || !keys.missing.empty()) return {0, 0, {}, {}, keys.missing};
  // A recording has the columns that its controller knows, in the scale of its own training rows.
  physics::Labels columns;
  if (keys.kind == SourceKeys::Kind::recorded)
    columns.observations = earlier_labels(deck, config).observations;
  return plan_setup(make_setup(deck, config, keys.open(columns)));
}

run::Plan plan_task(io::Deck& deck, std::uint64_t seed, std::shared_ptr<physics::Task const> task) {
  Config const config = read_config(deck, seed);
  deck.refuse_unknown_keys();
  check_together(deck, config);
  if (deck.keys_only()) return {};
  return plan_setup(make_setup(deck, config, {std::move(task)}));
}

std::string drawing(io::Deck deck, std::uint64_t seed) {
  deck.choice("workload", {}, {"evolve"}, {});
  deck.choice("task.kind", 0, {"box2d"}, {});
  return physics::drawing(physics::read_creature(deck), {seed, Purpose::test_episode});
}

}  // namespace yoke::evolve
