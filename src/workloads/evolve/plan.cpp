#include <algorithm>

#include "evolution.hpp"
#include "population.hpp"
#include "rollout.hpp"
#include "yoke/core/threads.hpp"
#include "yoke/transfer/device.hpp"
#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {
namespace {

int longest_rollout(Config const& config) {
  return std::max(config.training_episodes() + config.validation_episodes, config.test_episodes);
}

int slots_per_thread(Config const& config, physics::Task const& task, int cohorts) {
  // A batch for each cohort: the thread steps the others while one is with the device.
  if (cohorts > 0) return task.preferred_batch() * std::max(cohorts, 4);
  // A core keeps as many genomes as its own cache holds, or else a single one.
  constexpr double cache_bytes = 1e6;
  double const genome_bytes = 1.0 * config.shape(task).genes() * sizeof(float);
  return task.preferred_batch() * genome_bytes <= cache_bytes ? task.preferred_batch() : 1;
}

}  // namespace

Schedule choose_schedule(Config const& config, physics::Task const& task) {
  Schedule schedule = config.schedule;
  if (schedule.cohorts == Schedule::automatic) {
    schedule.cohorts = transfer::device_shares_host_memory() ? 0 : 4;
  }
  if (schedule.slots == Schedule::automatic) {
    schedule.slots = host_threads() * slots_per_thread(config, task, schedule.cohorts);
  }
  schedule.slots = std::min({schedule.slots, longest_rollout(config), Schedule::max_slots});
  return schedule;
}

run::Plan plan(io::Deck& deck, std::uint64_t seed) {
  Config const config = read_config(deck, seed);
  std::shared_ptr<physics::Task const> const task = physics::make_walker(config.walker);
  Schedule const schedule = choose_schedule(config, *task);
  neural::Shape const shape = config.shape(*task);

  constexpr double stored_gene_bytes = 64;  // The champion as JSON, in a tree and as text.
  constexpr double episode_bytes = 2.0 * (sizeof(Trial) + sizeof(Outcome));
  return {schedule.slots * physics::world_bytes + longest_rollout(config) * episode_bytes +
              shape.genes() * stored_gene_bytes,
          population_bytes(config, shape, schedule),
          "evolve.population, controller.hidden, evolve.episodes or evolve.slots",
          [=] { return make_evolution(config, task); }};
}

}  // namespace yoke::evolve
