#include "threads.hpp"

#include <omp.h>

#include <exception>
#include <thread>
#include <utility>

#include "yoke/core/stop.hpp"

namespace yoke {

namespace {
thread_local StopScope const* innermost_scope = nullptr;
}

StopScope::StopScope(StopToken token)
    : token_(std::move(token)), outer_(std::exchange(innermost_scope, this)) {}

StopScope::~StopScope() { innermost_scope = outer_; }

void throw_if_stopped() {
  for (StopScope const* scope = innermost_scope; scope != nullptr; scope = scope->outer_) {
    if (int const signal = scope->token_.requested()) throw Interrupted(signal);
  }
}

void ignoring_stops(std::function<void()> const& work) {
  StopScope const* const callers_scope = std::exchange(innermost_scope, nullptr);
  try {
    work();
  } catch (...) {
    innermost_scope = callers_scope;
    throw;
  }
  innermost_scope = callers_scope;
}

int host_threads() { return omp_get_max_threads(); }

void on_host_threads(std::function<void(int, int)> const& work) {
  std::exception_ptr failure;
  StopScope const* const callers_scope = innermost_scope;
#pragma omp parallel
  {
    StopScope const* const own_scope = std::exchange(innermost_scope, callers_scope);
    try {
      work(omp_get_thread_num(), omp_get_num_threads());
    } catch (...) {
#pragma omp critical(yoke_failure)
      if (!failure) failure = std::current_exception();
    }
    innermost_scope = own_scope;
  }
  if (failure) std::rethrow_exception(failure);
}

void Backoff::pause() {
  constexpr double spin_seconds = 100e-6;  // A few round trips to a GPU.
  constexpr double yield_seconds = 1e-3;
  double const waited = seconds();
  if (waited < spin_seconds) {
#if defined(__x86_64__)
    asm volatile("pause");
#endif
  } else if (waited < yield_seconds) {
    std::this_thread::yield();
  } else {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

}  // namespace yoke
