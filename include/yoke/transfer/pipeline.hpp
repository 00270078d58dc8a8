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

// Three stages that overlap: kernels fill a slot, a copy stream takes it to pinned memory, and a
// thread hands that to a sink. Where the device is the host, there is no copy.
class Pipeline {
 public:
  // Runs on the pipeline's thread, so it must call no Kokkos. The bytes last until it returns.
  using Sink = std::function<void(void const* bytes)>;

  Pipeline(Stream stream, std::size_t slot_bytes, int slots);
  ~Pipeline();  // Drops what has not been delivered.
  Pipeline(Pipeline const&) = delete;
  Pipeline& operator=(Pipeline const&) = delete;

  // Device memory for the stream's next kernels to fill. It waits while all slots are taken. Once
  // a sink has thrown, this and drain() throw that, and no other sink is called.
  void* acquire();

  // Sends the first bytes of that slot, once the stream's work so far has finished.
  void submit(std::size_t bytes, Sink sink);

  // Returns when every sink has.
  void drain();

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
  Stopwatch clock_;  // Since the origin.

  std::mutex mutex_;  // Over the rest.
  std::condition_variable changed_;
  std::size_t submitted_ = 0;
  std::size_t delivered_ = 0;
  bool closing_ = false;
  std::exception_ptr failure_;
  StageTimes times_;
  std::thread thread_;
};

}  // namespace yoke::transfer
