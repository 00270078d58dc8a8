#pragma once

#include "yoke/run/workload.hpp"

namespace yoke::run {

// A deck with every key read and checked.
struct Job {
  Job(io::Deck given, WorkloadTypes const& types);

  // Throws InputError if a required key is missing, or the plan needs more memory than is free.
  // Device memory is not checked if there is no GPU.
  void require_runnable(Ranks const& working = {}) const;

  // Prints the plan's notes and warnings, and what a resume has taken from the stored deck.
  void announce() const;

  // Describes the memory needed, as in "12.0 MB on the host and 1.2 GB on the device".
  [[nodiscard]] std::string memory() const;

  io::Deck deck;
  std::string workload;
  std::uint64_t seed;
  double checkpoint_seconds;
  Plan plan;
  double reading_seconds;  // The time that planning took, including reading input files.
};

// Returns names and values that describe the build, its libraries, the device and the host.
std::vector<std::pair<std::string, std::string>> provenance();

}  // namespace yoke::run
