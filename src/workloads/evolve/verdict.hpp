#pragma once

#include "population.hpp"
#include "yoke/run/workload.hpp"

namespace yoke::evolve {

struct RunTime {
  RolloutTime rollouts;
  double search = 0;  // s
};

// A seed's champion, and its test.
struct Verdict {
  std::uint64_t seed = 0;
  io::Table history;
  std::vector<double> saved_history;  // Without the last validation. The digest is of this.
  neural::Policy champion;
  int champion_generation =
      0;                    // The generations that made it: 0 for the one that the run began with.
  double best_fitness = 0;  // In validation.
  std::vector<Outcome> outcomes;
  Elites elites;
  double steps = 0;   // Of the whole run.
  double broken = 0;  // Episodes, of the whole run.
  RunTime time;
};

// Writes the arrays of results.h5, and gives the rest of what the run's folder shows.
run::Findings present(Setup const& setup, std::vector<Verdict> const& verdicts,
                      io::Hdf5Writer& arrays);

// The same for a run that has stopped, whose verdicts have no test.
void present_stop(Setup const& setup, std::vector<Verdict> const& verdicts,
                  run::Findings& findings);

// Of the best champion for 0, and otherwise that of the numbered repeat.
std::string policy_file_name(int repeat);

}  // namespace yoke::evolve
