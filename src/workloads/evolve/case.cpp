#include "case.hpp"

#include "evolution/matching.hpp"
#include "io/text.hpp"
#include "run/job.hpp"
#include "yoke/engines/batched.hpp"

namespace yoke::evolve {

Case::Case(io::Deck given, std::string assignments) : change(std::move(assignments)) {
  io::Deck changes_alone("", "--case");
  for (std::string_view const assignment : io::split(change, ";")) {
    if (io::trim(assignment).empty()) continue;
    for (io::Deck* const keys : {&given, &changes_alone})
      keys->set(std::string(assignment), "--case");
  }
  auto const read = [&](io::Deck& keys, std::uint64_t seed) {
    settings = read_settings(keys, seed);
    task = read_task(keys);
    keys.refuse_unknown_keys();
    if (!task.missing.empty()) throw InputError(task.missing);
    return run::Plan();
  };
  deck = run::Job(std::move(given), {{"evolve", read}}).deck;
  is_batched = changes_alone.has("task.engine") && task.engine == TaskSettings::Engine::batched;
}

Case::Opened Case::open(neural::Policy const& policy) const try {
  OpenTask opened = open_task(task, evolution::labels_of(policy));
  if (is_batched) {
    opened.task = engines::randomized(engines::make_batched_task(task.creature, task.world),
                                      task.randomization);
  }
  return {make_evaluator(opened.task, settings.schedule),
          opened.recording ? opened.recording->readings().warnings : std::vector<std::string>()};
} catch (SettingError const& error) {
  deck.refuse(error.key, error.allowed);
}

}  // namespace yoke::evolve
