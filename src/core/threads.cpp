#include "yoke/core/threads.hpp"

#include <omp.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <cstdlib>
#include <exception>
#include <filesystem>
#include <thread>

namespace yoke {

int host_threads() { return omp_get_max_threads(); }

void restart_with_short_spins(char** argv) {
  if (std::getenv("GOMP_SPINCOUNT") != nullptr || std::getenv("OMP_WAIT_POLICY") != nullptr) return;
  if (omp_get_proc_bind() != omp_proc_bind_false) return;  // A restart would inherit one core.
  if (getauxval(AT_BASE) == 0) return;  // Started through the loader, which /proc would name.
  setenv("GOMP_SPINCOUNT", "3000", 0);  // Some tens of microseconds.
  std::error_code ignored;              // If this fails, the program goes on as it is.
  execv(std::filesystem::read_symlink("/proc/self/exe", ignored).c_str(), argv);
}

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
