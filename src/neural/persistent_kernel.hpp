#pragma once

#include "core/threads.hpp"
#include "slots.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::neural {

// A persistent kernel, which polls the slots' mapped memory for requests. It leaves when its lease
// ends, whatever has become of the host, and attend() then starts another.
class PersistentKernel {
 public:
  static constexpr double lease_seconds = 0.05;

  explicit PersistentKernel(Slots slots);
  ~PersistentKernel();
  PersistentKernel(PersistentKernel const&) = delete;
  PersistentKernel& operator=(PersistentKernel const&) = delete;

  // While it is dismissed, and once the device has finished writing them.
  void use(Networks const& networks) { networks_ = networks; }

  // Asks for a posted slot's answer. Any thread may call this and the next.
  void ring(int slot) const;

  // Call it while waiting for answers. Throws if the device has failed. Where the device is the
  // host, it takes a whole lease.
  void keep_alive();

  // Ends the kernel, and drops the requests that it has not seen. No other call may run beside it.
  void stop();

 private:
  void set_doorbells(float value) const;

  Slots slots_;
  Networks networks_;
  transfer::Stream stream_;
  DeviceVector<float> acknowledged_;  // Each slot's bell, as it was last answered.
  Stopwatch clock_;
  SpinLock starting_;
  std::atomic<double> lease_end_{0};
};

}  // namespace yoke::neural
