#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace yoke::transfer {

class Stream;

// Pinned slots through which device memory reaches the host, on a stream of their own, while
// kernels go on. It calls no Kokkos once it is made, so any thread may use it, one at a time.
class Ring {
 public:
  // The bytes last until it returns.
  using Sink = std::function<void(void const* bytes, std::size_t count)>;

  Ring(std::size_t slot_bytes, int slots);

  // The slot for the next push(). If all are taken, the oldest piece is delivered first: its source
  // may then be written again.
  int make_room();

  // Starts to copy a slot's worth or less, once the work so far on `after` has finished.
  void push(Stream const& after, void const* source, std::size_t bytes, Sink sink);

  // Delivers every piece, in order.
  void drain();

  // Delivers memory that no kernel is writing, in pieces of whole records. Later pieces travel
  // while the sink works.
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
