#include "settings.hpp"

#include "evolution/evaluators.hpp"
#include "yoke/engines/box2d.hpp"
#include "yoke/evolution/batched.hpp"

namespace yoke::evolve {

using Kind = TaskSettings::Kind;

namespace {

Kind read_kind(io::Deck& deck) {
  Kind kind = Kind::box2d;
  deck.bind_choice(
      "task.kind", kind, {"box2d", "recorded", "external"},
      "A creature, a table of readings, or a program. Each has its own keys: see init --set.");
  return kind;
}

// A recording's score has little noise, and its targets are often slow. A deck that tunes es keeps
// it.
evolution::Config recorded_defaults(io::Deck const& deck) {
  evolution::Config config;
  config.cell = neural::Cell::gru;
  config.hidden = 4;
  if (deck.file_has("es") && !deck.has("evolve.algorithm")) return config;
  config.algorithm = evolution::Algorithm::cma;
  config.episodes = 4;
  config.generations = 1000;
  config.cma.sigma = 0.03F;
  return config;
}

}  // namespace

Settings read_settings(io::Deck& deck, std::uint64_t seed) {
  Settings settings;
  // The kind is read from a copy, so that its key keeps its place in the resolved deck.
  if (io::Deck copy = deck; read_kind(copy) == Kind::recorded)
    settings.config = recorded_defaults(deck);
  settings.config.seed = seed;
  settings.checkpoint = deck.checkpoint();
  declare_run(deck, settings.config);
  deck.bind("evolve.repeats", settings.repeats, {1, 100},
            "Independent runs, with the seeds from `seed` up.");
  auto const start = deck.paths(
      "evolve.start", 1, "An earlier run's policy.json, or its folder for the whole population.",
      io::OnResume::unread);
  if (!start.empty()) settings.start = start[0];
  settings.started = !deck.is_default("evolve.start");
  if (settings.started) settings.config.archive.warm_up = 0;  // The start brings its statistics.
  declare(deck, settings.schedule);
  declare_method(deck, settings.config);
  return settings;
}

TaskSettings read_task(io::Deck& deck) {
  TaskSettings task;
  task.kind = read_kind(deck);
  if (task.kind == Kind::box2d) {
    deck.bind_choice("task.engine", task.engine, {"box2d", "batched"},
                     "What trains. Batched runs whole episodes on the device, and Box2D judges.");
    task.creature = model::read_creature(deck);
    task.world = model::read_world(deck, task.creature);
    if (task.engine == TaskSettings::Engine::box2d)
      deck.mark_unused("task.lockstep", R"(task.engine is "box2d")");
  } else if (task.kind == Kind::recorded) {
    task.recording = engines::read_recording_settings(deck);
    if (task.recording.file.empty() || task.recording.targets.empty())
      task.missing = "a recorded task needs task.file and task.targets";
  } else {
    task.external = engines::read_external_settings(deck);
    if (task.external.command.empty()) task.missing = "an external task needs task.command";
  }
  task.randomization = model::read_randomization(deck);
  return task;
}

OpenTask open_task(TaskSettings const& settings, physics::Labels const& earlier) {
  OpenTask open;
  if (settings.kind == Kind::box2d) {
    open.task = engines::make_box2d_task(settings.creature, settings.world);
    open.is_creature = true;
    if (settings.engine == TaskSettings::Engine::batched)
      open.batched = std::make_shared<TaskSettings const>(settings);
  } else if (settings.kind == Kind::recorded) {
    open.task = open.recording = std::make_shared<engines::Recording const>(
        settings.recording, read_readings(settings.recording, earlier.observations), earlier);
  } else {
    open.task = make_external_task(settings.external);
  }
  open.task = engines::randomized(open.task, settings.randomization);
  return open;
}

std::shared_ptr<evolution::Evaluator> evaluator_for(Setup const& setup) {
  if (auto const& task = setup.batched)
    return evolution::make_batched_evaluator(task->creature, task->world, task->randomization,
                                             setup.schedule);
  if (setup.task == setup.recording)
    return make_recorded_evaluator(setup.recording, setup.schedule);
  return make_evaluator(setup.task, setup.schedule);
}

}  // namespace yoke::evolve
