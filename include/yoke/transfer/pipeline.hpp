#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/transfer/detail/event.hpp"
#include "yoke/transfer/stages.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::transfer {

// Streams results off the device in three overlapping stages: kernels fill a slot, a copy stream
// moves it to pinned memory, and a thread passes that to a sink. A host backend skips the copy.
class Pipeline {
 public:
  // Runs on the pipeline's thread, so it must not call Kokkos. `bytes` is valid until it returns.
  using Sink = std::function<void(void const* bytes)>;

  // Allocates the slots and starts the thread. Throws std::invalid_argument if `slots` is below 1.
  Pipeline(Stream stream, std::size_t slot_bytes, int slots);
  ~Pipeline();  // Discards slots that have not been delivered.
  Pipeline(Pipeline const&) = delete;
  Pipeline& operator=(Pipeline const&) = delete;

  // Returns a slot of device memory for the stream's next kernels to fill, and blocks while none is
  // free. Once a sink has thrown, this and drain() rethrow, and no other sink is called.
  void* acquire();

  // Sends the first `bytes` of the acquired slot to the sink, once the stream's work so far has
  // finished. Throws std::length_error if they exceed the slot.
  void submit(std::size_t bytes, Sink sink);

  // Blocks until the sink of every submitted slot has returned.
  void drain();

  // Returns the timings of the slots delivered so far.
  [[nodiscard]] StageTimes times();

 private:
  struct Slot {
    DeviceVector<char> device;
    Vector<char, PinnedSpace> host;
    Event begun, computed, leaving, arrived;
    Sink sink;
  };

  void await_fewer_than(std::size_t under_way);
  [[nodiscard]] Passage deliver(Slot const& slot) const;
  void serve();

  Stream stream_, copies_;
  std::vector<Slot> slots_;
  Event origin_;
  Stopwatch clock_;  // Host time since origin_.

  std::mutex mutex_;  // Guards the members below.
  std::condition_variable changed_;
  std::size_t submitted_ = 0;
  std::size_t delivered_ = 0;
  bool closing_ = false;
  std::exception_ptr failure_;
  StageTimes times_;
  std::thread thread_;
};

}  // namespace yoke::transfer
