#pragma once

#include <optional>
#include <vector>

#include "slots.hpp"
#include "transfer/graph.hpp"
#include "yoke/neural/route.hpp"

namespace yoke::neural {

// Launches inference for batches (cohorts) of posted slots on its own stream, by any route but the
// persistent kernel. Any thread may call it, but only one at a time.
class BatchLauncher {
 public:
  BatchLauncher(Slots slots, Route route);

  // Sets the networks. No batch may be in flight, and the device must have finished writing them.
  void use(Networks const& networks);

  // Whether send() may be called. This and idle() also copy finished answers into their slots.
  [[nodiscard]] bool ready() { return (is_direct() && !graph_) || idle(); }

  // Whether every batch that was sent has been answered. Throws if the device has failed.
  [[nodiscard]] bool idle();

  void send(int const* chosen, int count);
  void synchronize();

  [[nodiscard]] bool is_direct() const { return route_.transfer == Transfer::mapped; }

 private:
  // Offsets into the staging buffer, in floats. It starts with the count and the slots' indices.
  struct Layout {
    std::size_t requests, answers, end;
  };

  void queue(int teams) const;
  void deliver();

  Slots slots_;
  Route route_;
  Networks networks_;
  transfer::Stream stream_;
  Layout layout_;
  Vector<float, PinnedSpace> pinned_;
  std::vector<float> pageable_;
  float* buffer_;  // Points into pinned_ or pageable_.
  DeviceVector<float> copy_;
  std::optional<transfer::Graph> graph_;
  int undelivered_ = 0;
};

}  // namespace yoke::neural
