#pragma once

#include "settings.hpp"

namespace yoke::evolve {

// A deck with some changes, on which to play a stored policy. It needs no file of evolve.start.
struct Case {
  // The assignments are parted by semicolons.
  Case(io::Deck given, std::string assignments);

  struct Opened {
    std::shared_ptr<evolution::Evaluator> evaluator;
    std::vector<std::string> warnings;  // On the task's files.
  };

  // Reads the task's file, or starts its program.
  [[nodiscard]] Opened open(neural::Policy const& policy) const;

  std::string change;
  Settings settings;
  TaskSettings task;
  bool is_batched = false;  // Box2D judges, unless the case itself names the other engine.
  io::Deck deck;            // It knows the lines of the keys, for a message.
};

}  // namespace yoke::evolve
