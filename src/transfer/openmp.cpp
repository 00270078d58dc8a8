#include <cstring>

#include "core/threads.hpp"
#include "device.hpp"
#include "graph.hpp"
#include "ring.hpp"
#include "yoke/transfer/detail/event.hpp"

namespace yoke::transfer {

std::optional<std::string> missing_device() { return std::nullopt; }

std::string device_name() { return host_name(); }

std::string device_identity() { return {}; }

int multiprocessors() { return host_threads(); }

MultiprocessorLimits multiprocessor_limits() { return {1, 1, 1 << 16}; }

double free_device_bytes() { return free_host_bytes(); }

bool device_shares_host_memory() { return true; }

Stream::Stream() = default;

bool Stream::idle() const { return true; }

void check_launches() {}

Graph::Graph(Stream const& /*stream*/, std::function<void()> const& queue, Kernels /*kernels*/)
    : launch_(queue) {}

struct Event::Mark {
  std::chrono::steady_clock::time_point time;
};

Event::Event() : mark_(std::make_shared<Mark>()) {}

void Event::record(Stream const& /*stream*/) { mark_->time = std::chrono::steady_clock::now(); }

void Event::wait() const {}

void Event::hold(Stream const& /*stream*/) const {}

double Event::seconds_since(Event const& earlier) const {
  return std::chrono::duration<double>(mark_->time - earlier.mark_->time).count();
}

std::vector<Ring::Slot> Ring::make_slots(std::size_t bytes, int count) {
  std::vector<Slot> slots(count);
  for (Slot& slot : slots) {
    slot.memory = {operator new(bytes), [](void* memory) { operator delete(memory); }};
    slot.fetch = [memory = slot.memory.get()](Stream const* /*after*/, void const* source,
                                              std::size_t size) {
      std::memcpy(memory, source, size);
    };
    slot.wait = [] {};
  }
  return slots;
}

}  // namespace yoke::transfer
