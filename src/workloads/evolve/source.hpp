#pragma once

#include <functional>
#include <memory>
#include <string>

#include "recording.hpp"
#include "yoke/io/deck.hpp"
#include "yoke/physics/task.hpp"

namespace yoke::evolve {

// Where a run's episodes come from.
struct Source {
  std::shared_ptr<physics::Task const> task;
  std::shared_ptr<Recording const> recording = {};  // What the task is made from, if anything.

  // Whether the device can play the episodes by itself.
  [[nodiscard]] bool on_device() const { return task == recording; }
};

// The tables `task` and `vary` and a creature's, read but not yet acted on.
struct SourceKeys {
  enum class Kind { box2d, recorded, external };

  Kind kind = Kind::box2d;
  // Reads the files, or starts the program. The deck must still exist. A recording takes the inputs
  // and the units of an `earlier` controller, as far as those are given.
  std::function<Source(physics::Labels const& earlier)> open;
  std::string missing = {};  // As in run::Plan.
};

SourceKeys read_source(io::Deck& deck);

}  // namespace yoke::evolve
