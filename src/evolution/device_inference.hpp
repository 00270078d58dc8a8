#pragma once

#include <deque>

#include "core/threads.hpp"
#include "neural/batch_launcher.hpp"
#include "neural/persistent_kernel.hpp"
#include "rollout.hpp"

namespace yoke::evolution {

// Gathers requests into cohorts, and sends each to the next of as many streams. A cohort is
// whichever slots were submitted first, so a slow thread holds up no other. Where the device is the
// host, the threads that wait for answers share a cohort out among themselves. A persistent kernel
// needs no cohorts.
class DeviceInference final : public Inference {
 public:
  DeviceInference(neural::Shape const& shape, Schedule const& schedule);

  // Makes `inference` serve these genomes and trials. A new one is made if the last is too small,
  // or of another shape. The schedule must hold no automatic choice.
  static void prepare(std::shared_ptr<DeviceInference>& inference, Schedule schedule,
                      Genomes const& genomes, std::vector<Trial> const& trials);

  [[nodiscard]] neural::Networks const& networks() const { return networks_; }
  [[nodiscard]] neural::Slots const& device_slots() const { return slots_; }

  [[nodiscard]] float* observation(int slot) override { return slots_.observation(slot); }
  void submit(Request const* requests, int count, int live) override;
  [[nodiscard]] float const* actions(int slot) override { return slots_.answer(slot); }
  void flush(double seconds) override;
  void synchronize() override;
  [[nodiscard]] std::vector<double> observation_sums() const override;

 private:
  struct Lane {
    Lane(neural::Slots const& slots, neural::Route route) : launcher(slots, route) {}

    SpinLock lock;  // Guards the rest.
    neural::BatchLauncher launcher;
    std::vector<int> cohort;
  };

  [[nodiscard]] Lane& next_lane() { return lanes_[launches_ % lanes_.size()]; }
  void launch(Lane& lane, int at_least);
  void forward_some();
  void use(Genomes const& genomes, std::size_t stats_rows);

  Exec exec_;
  DeviceVector<float> mean_, scale_;
  neural::Networks networks_;
  neural::Slots slots_;
  std::deque<Lane> lanes_;
  std::optional<neural::PersistentKernel> persistent_;

  alignas(64) SpinLock gathering_;  // Guards the rest, which may be read without it.
  std::vector<int> gathered_;
  std::deque<int> released_;  // Launched on the host, and not yet taken by a thread.
  std::atomic<int> gathered_count_{0};
  std::atomic<std::size_t> launches_{0};
};

}  // namespace yoke::evolution
