#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace yoke::transfer {

class Stream;

// A ring of pinned buffers for device-to-host copies, which run on their own stream and overlap
// with kernels. Only the constructor calls Kokkos, so any thread may use it, one at a time.
class Ring {
 public:
  // `bytes` is valid only until the sink returns.
  using Sink = std::function<void(void const* bytes, std::size_t count)>;

  Ring(std::size_t slot_bytes, int slots);

  // Returns the slot of the next push(). If all are taken, the oldest copy is first delivered to
  // its sink, after which its source may be overwritten.
  int make_room();

  // Starts to copy at most one slot's bytes, once the work queued on `after` has finished.
  void push(Stream const& after, void const* source, std::size_t bytes, Sink sink);

  // Waits for every pending copy and calls its sink, in order.
  void drain();

  // Copies memory that no kernel is writing to the sink, in pieces of whole records, and returns
  // when done. Later pieces are copied while the sink works.
  void carry(void const* source, std::size_t records, std::size_t record_bytes, Sink const& sink);

 private:
  struct Slot {
    std::shared_ptr<void> memory;
    std::function<void(Stream const* after, void const* source, std::size_t bytes)> fetch;
    std::function<void()> wait;
    std::size_t bytes = 0;
    Sink sink;
  };

  static std::vector<Slot> make_slots(std::size_t bytes, int count);
  void start(Stream const* after, void const* source, std::size_t bytes, Sink sink);
  void deliver_oldest();

  std::size_t slot_bytes_;
  std::vector<Slot> slots_;
  std::size_t started_ = 0;
  std::size_t delivered_ = 0;
};

}  // namespace yoke::transfer
