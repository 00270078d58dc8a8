#include "yoke/transfer/pipeline.hpp"

namespace yoke::transfer {

Pipeline::Pipeline(Stream stream, std::size_t slot_bytes, int slots) : stream_(std::move(stream)) {
  if (slots < 1) throw std::invalid_argument("a pipeline needs a slot");
  slots_.resize(slots);
  for (Slot& slot : slots_) {
    slot.device =
        DeviceVector<char>(labelled(stream_.exec(), "yoke::transfer::outbox"), slot_bytes);
    slot.host = Kokkos::create_mirror_view(PinnedSpace(), slot.device);
  }
  origin_.record(stream_);
  origin_.wait();
  clock_.lap();
  thread_ = std::thread(&Pipeline::serve, this);
}

Pipeline::~Pipeline() {
  std::unique_lock lock(mutex_);
  closing_ = true;
  lock.unlock();
  changed_.notify_all();
  thread_.join();
}

void* Pipeline::acquire() {
  await_fewer_than(slots_.size());
  Slot& slot = slots_[submitted_ % slots_.size()];
  slot.begun.record(stream_);
  return slot.device.data();
}

void Pipeline::submit(std::size_t bytes, Sink sink) {
  Slot& slot = slots_[submitted_ % slots_.size()];
  if (bytes > slot.device.size()) throw std::length_error("the bytes must fit a pipeline's slot");
  slot.computed.record(stream_);
  slot.computed.hold(copies_);
  slot.leaving.record(copies_);
  if (!device_is_host) {
    std::pair<std::size_t, std::size_t> const used(0, bytes);
    Kokkos::deep_copy(copies_.exec(), Kokkos::subview(slot.host, used),
                      Kokkos::subview(slot.device, used));
  }
  slot.arrived.record(copies_);
  slot.sink = std::move(sink);
  std::unique_lock lock(mutex_);
  ++submitted_;
  lock.unlock();
  changed_.notify_all();
}

void Pipeline::drain() { await_fewer_than(1); }

StageTimes Pipeline::times() {
  std::lock_guard const lock(mutex_);
  return times_;
}

void Pipeline::await_fewer_than(std::size_t under_way) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || submitted_ - delivered_ < under_way; });
  if (failure_) std::rethrow_exception(failure_);
}

Passage Pipeline::deliver(Slot const& slot) const {
  slot.arrived.wait();
  double const start = clock_.seconds();
  slot.sink(slot.host.data());
  Span const write{start, clock_.seconds() - start};
  auto const span = [&](Event const& from, Event const& to) {
    return Span{from.seconds_since(origin_), to.seconds_since(from)};
  };
  return {span(slot.begun, slot.computed), span(slot.leaving, slot.arrived), write};
}

void Pipeline::serve() {
  for (std::unique_lock lock(mutex_); !failure_; changed_.notify_all()) {
    changed_.wait(lock, [&] { return closing_ || delivered_ < submitted_; });
    if (closing_) return;
    lock.unlock();
    try {
      Passage const passage = deliver(slots_[delivered_ % slots_.size()]);
      lock.lock();
      for (std::size_t i = 0; i < passage.size(); ++i) times_.seconds[i] += passage[i].seconds;
      if (delivered_++ < StageTimes::most_passages) times_.passages.push_back(passage);
    } catch (...) {
      if (!lock) lock.lock();
      failure_ = std::current_exception();
    }
  }
}

}  // namespace yoke::transfer
