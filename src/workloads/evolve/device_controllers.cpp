#include "device_controllers.hpp"

#include <array>
#include <mutex>

#include "yoke/core/region.hpp"

namespace yoke::evolve {

// NOLINTBEGIN(misc-redundant-expression): the two sides are equal by design.
static_assert(Question::no_tally == neural::Request::no_tally);
static_assert(Schedule::max_slots <= neural::Slots::max_count);
// NOLINTEND(misc-redundant-expression)

DeviceControllers::DeviceControllers(Exec const& exec, neural::Shape const& shape,
                                     Schedule const& schedule)
    : slots_(exec, shape, schedule.slots) {
  bool const plain = device_is_host || profiler_attached();
  neural::Route const route = plain ? neural::Route() : schedule.route;
  if (route.launch == neural::Launch::persistent) {
    resident_.emplace(slots_);
    return;
  }
  // One lane's lock keeps the launches of many threads apart.
  int const lanes = profiler_attached() ? std::min(schedule.cohorts, 1) : schedule.cohorts;
  for (int i = 0; i < lanes; ++i) lanes_.emplace_back(slots_, route);
}

void DeviceControllers::use(neural::Networks const& networks) {
  networks_ = networks;
  for (Lane& lane : lanes_) lane.courier.use(networks);
  if (resident_) resident_->use(networks);
}

void DeviceControllers::ask(Question const* questions, int count, int live) {
  for (int i = 0; i < count; ++i) {
    auto const& [slot, genome, tally, step] = questions[i];
    slots_.post(slot, {genome, tally, step});
    if (resident_) {
      resident_->ring(slot);
    } else if (lanes_.empty()) {
      neural::think_here(networks_, slots_, slot);
    }
  }
  if (resident_) resident_->attend();
  if (lanes_.empty()) return;

  std::unique_lock gathering(gathering_);
  for (int i = 0; i < count; ++i) gathered_.push_back(questions[i].slot);
  int const gathered = static_cast<int>(gathered_.size());
  gathered_count_.store(gathered, std::memory_order_relaxed);
  gathering.unlock();

  int const full = std::max(live / static_cast<int>(lanes_.size()), 1);
  if (gathered < full) return;
  Lane& lane = next_lane();
  std::unique_lock const held(lane.lock, std::try_to_lock);
  if (held && lane.courier.ready()) launch(lane, full);
}

void DeviceControllers::hurry(double seconds) {
  if (resident_) resident_->attend();
  if (lanes_.empty()) return;
  if (gathered_count_.load(std::memory_order_relaxed) > 0) {
    // While every stream is busy a launch would only queue, so the cohort may as well grow.
    Lane& lane = next_lane();
    std::unique_lock const held(lane.lock, std::try_to_lock);
    if (held && lane.courier.idle()) launch(lane, 1);
  }
  if constexpr (device_is_host) think_for_some();
  constexpr double suspicious_seconds = 0.5;
  if (lanes_.front().courier.is_direct() && seconds < suspicious_seconds) return;
  for (Lane& lane : lanes_) {
    std::unique_lock const held(lane.lock, std::try_to_lock);
    // Hands out copied answers, and throws if the device has failed.
    [[maybe_unused]] bool const idle = held && lane.courier.idle();
  }
}

// The caller holds the lane.
void DeviceControllers::launch(Lane& lane, int at_least) {
  {
    std::lock_guard const gathering(gathering_);
    if (static_cast<int>(gathered_.size()) < at_least) return;  // Another thread came first.
    lane.cohort.swap(gathered_);
    gathered_.clear();
    gathered_count_.store(0, std::memory_order_relaxed);
    ++launches_;
    if (device_is_host) released_.insert(released_.end(), lane.cohort.begin(), lane.cohort.end());
  }
  if (!device_is_host) lane.courier.send(lane.cohort.data(), static_cast<int>(lane.cohort.size()));
}

void DeviceControllers::think_for_some() {
  std::array<int, 8> taken{};
  std::unique_lock gathering(gathering_);
  auto const count = std::min(taken.size(), released_.size());
  for (std::size_t i = 0; i < count; ++i, released_.pop_front()) taken[i] = released_.front();
  gathering.unlock();
  for (std::size_t i = 0; i < count; ++i) neural::think_here(networks_, slots_, taken[i]);
}

void DeviceControllers::settle() {
  gathered_.clear();
  released_.clear();
  gathered_count_ = 0;
  for (Lane& lane : lanes_) lane.courier.settle();
  if (resident_) resident_->dismiss();
}

}  // namespace yoke::evolve
