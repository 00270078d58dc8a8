#pragma once

#include <optional>
#include <vector>

#include "slots.hpp"
#include "transfer/graph.hpp"
#include "yoke/neural/route.hpp"

namespace yoke::neural {

// Has cohorts of posted slots answered, on a stream of its own, by any route but the persistent.
// Any thread may call it, one at a time.
class BatchLauncher {
 public:
  BatchLauncher(Slots slots, Route route);

  // While it is settled, and once the device has finished writing them.
  void use(Networks const& networks);

  // Whether it can take a cohort. Copied answers reach their slots in this call and the next.
  [[nodiscard]] bool ready() { return (is_direct() && !graph_) || idle(); }

  // Whether all that was sent is answered. Throws if the device has failed.
  [[nodiscard]] bool idle();

  void send(int const* chosen, int count);
  void synchronize();

  [[nodiscard]] bool is_direct() const { return route_.transfer == Transfer::mapped; }

 private:
  // Where the parts of a parcel start, in words. The count and then the slots come first.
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
  float* buffer_;  // One of those two.
  DeviceVector<float> copy_;
  std::optional<transfer::Graph> graph_;
  int undelivered_ = 0;
};

}  // namespace yoke::neural
