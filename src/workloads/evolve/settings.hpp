#pragma once

#include "engines/external.hpp"
#include "engines/randomized_task.hpp"
#include "engines/recorded/recording.hpp"
#include "evolution/config.hpp"

namespace yoke::evolve {

// What the tables `task` and `vary` say, with a creature's. Only the members of one kind are used.
struct TaskSettings {
  enum class Kind { box2d, recorded, external };

  enum class Engine { box2d, batched };

  Kind kind = Kind::box2d;
  Engine engine = Engine::box2d;
  model::Creature creature;
  model::WorldSettings world;
  engines::RecordingSettings recording;
  engines::ExternalSettings external;
  model::Randomization randomization;
  std::string missing;  // As in run::Plan.
};

// What the other tables say. Once these two are read, nothing looks at the deck again.
struct Settings {
  evolution::Config config;
  evolution::Schedule schedule;
  int repeats = 1;
  io::Path start;        // It is empty at a resume, which has the checkpoint instead.
  bool started = false;  // Whether the deck names a start, even then.
  io::Path checkpoint;
};

Settings read_settings(io::Deck& deck, std::uint64_t seed);
TaskSettings read_task(io::Deck& deck);

struct OpenTask {
  std::shared_ptr<physics::Task const> task;
  std::shared_ptr<engines::Recording const> recording = {};  // What the task is made from, if any.
  std::shared_ptr<TaskSettings const> batched = {};  // Set if training is in the batched engine.
  bool is_creature = false;
};

// Reads the task's file, or starts its program. A recording takes the inputs and the units of an
// `earlier` controller, as far as those are given. A creature's task is Box2D's, whatever the
// engine.
OpenTask open_task(TaskSettings const& settings, physics::Labels const& earlier);

// All that decides a run.
struct Setup : Settings, OpenTask {
  [[nodiscard]] neural::Shape shape() const { return shape_of(config, spec); }
  [[nodiscard]] int genes() const { return shape().genes() + spec.body_genes; }
  [[nodiscard]] int training_episodes() const { return config.population * config.episodes; }

  evolution::TaskSpec spec;
};

// Returns what the run trains with.
std::shared_ptr<evolution::Evaluator> evaluator_for(Setup const& setup);

}  // namespace yoke::evolve
