#pragma once

#include <atomic>
#include <deque>
#include <vector>

#include "config.hpp"
#include "controllers.hpp"
#include "yoke/core/threads.hpp"
#include "yoke/neural/courier.hpp"
#include "yoke/neural/resident.hpp"

namespace yoke::evolve {

// Gathers questions into cohorts, and sends each to the next of as many streams. A cohort is
// whichever slots asked first, so a slow thread holds up no other. Where the device is the host,
// the threads that wait for answers share a cohort out among themselves. A persistent kernel
// needs no cohorts.
class DeviceControllers final : public Controllers {
 public:
  DeviceControllers(Exec const& exec, neural::Shape const& shape, Schedule const& schedule);

  // Only between rollouts, and once the device has finished writing them.
  void use(neural::Networks const& networks);

  [[nodiscard]] neural::Networks const& networks() const { return networks_; }
  [[nodiscard]] neural::Slots const& device_slots() const { return slots_; }

  [[nodiscard]] int slots() const override { return slots_.state.extent_int(0); }
  [[nodiscard]] float* observation(int slot) override { return slots_.observation(slot); }
  void ask(Question const* questions, int count, int live) override;
  [[nodiscard]] float const* answer(int slot) override { return slots_.answer(slot); }
  void hurry(double seconds) override;
  void settle() override;

 private:
  struct Lane {
    Lane(neural::Slots const& slots, neural::Route route) : courier(slots, route) {}

    SpinLock lock;  // Over the rest.
    neural::Courier courier;
    std::vector<int> cohort;
  };

  [[nodiscard]] Lane& next_lane() { return lanes_[launches_ % lanes_.size()]; }
  void launch(Lane& lane, int at_least);
  void think_for_some();

  neural::Networks networks_;
  neural::Slots slots_;
  std::deque<Lane> lanes_;
  std::optional<neural::Resident> resident_;

  alignas(64) SpinLock gathering_;  // Over the rest, which may be read without it.
  std::vector<int> gathered_;
  std::deque<int> released_;  // Launched on the host, and not yet taken by a thread.
  std::atomic<int> gathered_count_{0};
  std::atomic<std::size_t> launches_{0};
};

}  // namespace yoke::evolve
