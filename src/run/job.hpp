#pragma once

#include "yoke/run/workload.hpp"

namespace yoke::run {

// A deck with every key read and checked.
struct Job {
  Job(io::Deck given, WorkloadTypes const& types);

  // Throws InputError if the plan lacks a key, or needs more memory than is free. A missing GPU is
  // not judged.
  void require_runnable(Ranks const& working = {}) const;

  // Prints the plan's notes and warnings, and what a resume has taken from the stored deck.
  void announce() const;

  // "12.0 MB on the host and 1.2 GB on the device"
  [[nodiscard]] std::string memory() const;

  io::Deck deck;
  std::string workload;
  std::uint64_t seed;
  double checkpoint_seconds;
  Plan plan;
  double reading_seconds;  // That the plan took, with the files that it read.
};

}  // namespace yoke::run
