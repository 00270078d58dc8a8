#pragma once

#include <atomic>

#include "inference.hpp"

namespace yoke::evolution {

// How processes share one list of trials. Each starts on `slots` of them, taken in turns, and draws
// the rest from a common counter as its slots come free.
struct WorkPartition {
  int process, processes;
  int slots;
  std::atomic<int>& drawn;
};

// Plays the trials on all host threads, which meet only at the end, and adds to `timing`. `bodies`
// has a row of body genes for each genome, or is empty. Trials that other processes have played
// get Ending::none. Throws Interrupted soon after a request to stop.
std::vector<Outcome> roll_out(physics::Task const& task, Inference& inference,
                              std::vector<Trial> const& trials, std::vector<float> const& bodies,
                              WorkPartition const& partition, Timing& timing);

}  // namespace yoke::evolution
