#include "ring.hpp"

#include <algorithm>
#include <stdexcept>

namespace yoke::transfer {

Ring::Ring(std::size_t slot_bytes, int slots) : slot_bytes_(slot_bytes) {
  if (slot_bytes == 0 || slots < 1) throw std::invalid_argument("a ring needs a slot with room");
  slots_ = make_slots(slot_bytes, slots);
}

int Ring::make_room() {
  if (started_ - delivered_ == slots_.size()) deliver_oldest();
  return static_cast<int>(started_ % slots_.size());
}

void Ring::push(Stream const& after, void const* source, std::size_t bytes, Sink sink) {
  start(&after, source, bytes, std::move(sink));
}

void Ring::drain() {
  while (delivered_ < started_) deliver_oldest();
}

void Ring::carry(void const* source, std::size_t records, std::size_t record_bytes,
                 Sink const& sink) {
  std::size_t const piece = std::max<std::size_t>(slot_bytes_ / record_bytes, 1) * record_bytes;
  std::size_t const bytes = records * record_bytes;
  for (std::size_t first = 0; first < bytes; first += piece) {
    start(nullptr, static_cast<char const*>(source) + first, std::min(piece, bytes - first), sink);
  }
  drain();
}

void Ring::start(Stream const* after, void const* source, std::size_t bytes, Sink sink) {
  if (bytes > slot_bytes_) throw std::length_error("a piece must fit one of the ring's slots");
  Slot& slot = slots_[make_room()];
  slot.fetch(after, source, bytes);
  slot.bytes = bytes;
  slot.sink = std::move(sink);
  ++started_;
}

void Ring::deliver_oldest() {
  Slot const& slot = slots_[delivered_++ % slots_.size()];
  try {
    slot.wait();
    slot.sink(slot.memory.get(), slot.bytes);
  } catch (...) {
    delivered_ = started_;  // What the other sinks refer to may not outlive the exception.
    throw;
  }
}

}  // namespace yoke::transfer
