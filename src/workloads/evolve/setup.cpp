#include "setup.hpp"

#include <algorithm>

#include "yoke/core/threads.hpp"
#include "yoke/transfer/device.hpp"

namespace yoke::evolve {
namespace {

int slots_per_thread(Setup const& setup, int cohorts) {
  int const batch = setup.task().preferred_batch();
  // A batch for each cohort: the thread steps the others while one is with the device.
  if (cohorts > 0) return batch * std::max(cohorts, 4);
  // A core keeps as many genomes as its own cache holds, or else a single one.
  constexpr double cache_bytes = 1e6;
  return 1.0 * batch * setup.genes() * sizeof(float) <= cache_bytes ? batch : 1;
}

Schedule choose_schedule(Setup const& setup) {
  bool const has_gpu = !transfer::device_shares_host_memory();
  Schedule schedule = setup.config.schedule;
  if (schedule.cohorts == Schedule::automatic) schedule.cohorts = has_gpu ? 4 : 0;
  if (schedule.slots == Schedule::automatic) {
    constexpr int teams_that_fill_a_gpu = 8192;
    schedule.slots = has_gpu && setup.source.on_device()
                         ? teams_that_fill_a_gpu
                         : host_threads() * slots_per_thread(setup, schedule.cohorts);
  }
  schedule.slots = std::min({schedule.slots, longest_rollout(setup), Schedule::max_slots});
  return schedule;
}

}  // namespace

int longest_rollout(Setup const& setup) {
  Config const& config = setup.config;
  return std::max(
      config.training_episodes() +
          setup.task().judging_episodes(Purpose::validation_episode, config.validation_episodes),
      setup.task().judging_episodes(Purpose::test_episode, config.test_episodes));
}

Setup make_setup(io::Deck const& deck, Config config, Source source) {
  fit_to_task(deck, config, *source.task);
  Founders founders = read_founders(deck, config, *source.task);
  if (founders.settled) config.normalise = false;
  Setup setup = {std::move(config), std::move(source), std::move(founders)};
  setup.config.schedule = choose_schedule(setup);
  return setup;
}

}  // namespace yoke::evolve
