#pragma once

#include <memory>

namespace yoke::transfer {

class Stream;

// A point in a stream's work. Any thread may wait for it.
class Event {
 public:
  Event();

  // Moves it to the end of the work so far.
  void record(Stream const& stream);

  void wait() const;

  // Makes the stream's later work wait, and not the host.
  void hold(Stream const& stream) const;

  // By the device's clock, to seven digits. Both must have been reached.
  [[nodiscard]] double seconds_since(Event const& earlier) const;

 private:
  struct Mark;
  std::shared_ptr<Mark> mark_;
};

}  // namespace yoke::transfer
