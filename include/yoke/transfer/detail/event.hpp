#pragma once

#include <memory>

namespace yoke::transfer {

class Stream;

// A CUDA event: a point in a stream's work, for which any thread may wait.
class Event {
 public:
  Event();

  // Places the event after the work queued on the stream so far.
  void record(Stream const& stream);

  void wait() const;

  // Makes the stream's later work wait for the event. The host does not wait.
  void hold(Stream const& stream) const;

  // Uses the device's clock, which has seven digits. Both events must have completed.
  [[nodiscard]] double seconds_since(Event const& earlier) const;

 private:
  struct Mark;
  std::shared_ptr<Mark> mark_;
};

}  // namespace yoke::transfer
