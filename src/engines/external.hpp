#pragma once

#include "yoke/io/deck.hpp"
#include "yoke/physics/task.hpp"

// A task that the user's own program simulates, through the protocol in docs/tasks.md.
namespace yoke::engines {

// `yoke init evolve --set task.kind=external` explains the fields.
struct ExternalSettings {
  std::vector<std::string> command;
  io::Path directory;
  int processes = 0;
  int batch = 16;
  double timeout = 30;  // s
  int steps = 10'000;
  double worst_reward = -1000;
};

ExternalSettings read_external_settings(io::Deck& deck);

// Starts the first copy of the program. It and the task's methods throw Halted if a copy fails.
std::unique_ptr<physics::Task> make_external_task(ExternalSettings const& settings);

}  // namespace yoke::engines
