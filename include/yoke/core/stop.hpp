#pragma once

#include <atomic>
#include <csignal>
#include <memory>

#include "yoke/core/error.hpp"

namespace yoke {

// Lets a caller stop a library call, which then throws Interrupted. Copies share one request.
class StopToken {
 public:
  // Requests a stop, or withdraws it if `signal` is 0. Any thread or signal handler may call it.
  void request(int signal = SIGINT) const noexcept { signal_->store(signal); }

  // Returns the signal that request() was last given, or 0.
  [[nodiscard]] int requested() const noexcept { return signal_->load(); }

 private:
  std::shared_ptr<std::atomic<int>> signal_ = std::make_shared<std::atomic<int>>(0);
};

// While it lives, throw_if_stopped() on this thread watches the token, and those of outer scopes.
class StopScope {
 public:
  explicit StopScope(StopToken token);
  ~StopScope();
  StopScope(StopScope const&) = delete;
  StopScope& operator=(StopScope const&) = delete;

 private:
  friend void throw_if_stopped();

  StopToken token_;
  StopScope const* outer_;
};

// Throws Interrupted if the library call under way has been asked to stop. Long loops in a
// Workload, a Task or an Evaluator should call it now and then.
void throw_if_stopped();

}  // namespace yoke
