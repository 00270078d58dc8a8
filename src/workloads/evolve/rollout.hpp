#pragma once

#include <atomic>
#include <vector>

#include "controllers.hpp"
#include "yoke/physics/task.hpp"

namespace yoke::evolve {

// An episode to be played by one genome.
struct Trial {
  int genome = 0;
  RandomId id;
  physics::Mode mode = physics::Mode::judging;
  int tally = Question::no_tally;
  float const* body = nullptr;  // The genome's body genes.
};

// Validation or test episodes, always the same for a seed.
std::vector<Trial> judging_trials(physics::Task const& task, std::uint64_t seed, Purpose purpose,
                                  int asked, int genome, float const* body);

struct Outcome {
  double reward = 0;
  int steps = 0;
  physics::Ending ending = physics::Ending::none;
  int end_condition = -1;  // These two as in physics::Episode.
  std::vector<double> reward_terms = {};
  std::uint64_t fingerprint = 0;  // Of a judging episode's first and last observations.
};

// Seconds, as the mean over the host's threads.
struct RolloutTime {
  double physics = 0;
  double networks = 0;  // Running them, or handing them to the device.
  double waiting = 0;   // For the device, or for other threads.
};

// Plays the trials on all host threads, starting them in order, and adds to `time`. Threads meet
// only at the end. Throws Interrupted soon after a request to stop.
std::vector<Outcome> roll_out(physics::Task const& task, Controllers& controllers,
                              std::vector<Trial> const& trials, RolloutTime& time);

// Processes that play one list of trials. Each is dealt a hand of them, and draws the rest.
struct Table {
  int player, players;
  int hand;  // At most anyone's slots.
  std::atomic<int>& drawn;
};

// Trials that others have played get no ending.
std::vector<Outcome> roll_out(physics::Task const& task, Controllers& controllers,
                              std::vector<Trial> const& trials, Table const& table,
                              RolloutTime& time);

}  // namespace yoke::evolve
