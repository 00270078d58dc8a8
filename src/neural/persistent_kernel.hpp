#pragma once

#include "core/threads.hpp"
#include "slots.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::neural {

// A persistent kernel that polls the slots' mapped memory for requests. It exits after a fixed time
// (its lease) even if the host has died, and keep_alive() then launches another.
class PersistentKernel {
 public:
  static constexpr double lease_seconds = 0.05;

  explicit PersistentKernel(Slots slots);
  ~PersistentKernel();
  PersistentKernel(PersistentKernel const&) = delete;
  PersistentKernel& operator=(PersistentKernel const&) = delete;

  // Sets the networks. The kernel must be stopped, and the device must have finished writing them.
  void use(Networks const& networks) { networks_ = networks; }

  // Signals that a posted slot wants an answer. Any thread may call this and keep_alive().
  void ring(int slot) const;

  // Relaunches the kernel if it has exited, so call it while waiting for answers. Throws if the
  // device has failed. In the OpenMP build it blocks for a whole lease.
  void keep_alive();

  // Ends the kernel and drops the requests that it has not seen. No other call may overlap this.
  void stop();

 private:
  void set_doorbells(float value) const;

  Slots slots_;
  Networks networks_;
  transfer::Stream stream_;
  DeviceVector<float> acknowledged_;  // Each slot's doorbell value when it was last answered.
  Stopwatch clock_;
  SpinLock starting_;
  std::atomic<double> lease_end_{0};
};

}  // namespace yoke::neural
