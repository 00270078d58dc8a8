#include "yoke/core/threads.hpp"

#include <omp.h>

#include <exception>
#include <thread>

namespace yoke {

int host_threads() { return omp_get_max_threads(); }

void on_host_threads(std::function<void(int, int)> const& work) {
  std::exception_ptr failure;
#pragma omp parallel
  {
    try {
      work(omp_get_thread_num(), omp_get_num_threads());
    } catch (...) {
#pragma omp critical(yoke_failure)
      if (!failure) failure = std::current_exception();
    }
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
