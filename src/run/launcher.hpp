#pragma once

#include <optional>
#include <string>

namespace yoke::run {

// What started this process as one of several, by the environment.
struct Launcher {
  std::string variable;  // That tells of it.
  int size;              // 0 if it does not say.
};

// Nothing for a process alone, which MPI would take a third of a second to start a daemon for.
std::optional<Launcher> find_launcher();

}  // namespace yoke::run
