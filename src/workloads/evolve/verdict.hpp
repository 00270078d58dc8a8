#pragma once

#include "rollout.hpp"
#include "yoke/neural/policy.hpp"
#include "yoke/run/workload.hpp"

namespace yoke::evolve {

struct RunTime {
  RolloutTime rollouts;
  double search = 0;  // s
};

// A run's champion, and its test.
struct Verdict {
  neural::Policy champion;
  double best_fitness = 0;  // In validation.
  std::vector<Trial> trials;
  std::vector<Outcome> outcomes;
  double earlier_steps = 0;   // Before the test.
  double earlier_broken = 0;  // Episodes, before the test.
  RunTime time;
};

// Writes the arrays of results.h5, and gives the rest of what the run's folder shows.
run::Findings present(Verdict const& verdict, io::Table const& history, physics::Task const& task,
                      io::Hdf5Writer& arrays);

}  // namespace yoke::evolve
