#include "process.hpp"

#include <malloc.h>
#include <omp.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "core/runtime.hpp"
#include "transfer/device.hpp"

namespace yoke::app {
namespace {

// It is never freed, because a signal may come while the process exits.
StopToken const& signalled = *new StopToken;

void catch_signals(std::initializer_list<int> signals, int flags) {
  struct sigaction action = {};
  action.sa_handler = [](int signal) { signalled.request(signal); };
  action.sa_flags = SA_RESTART | flags;
  for (int const signal : signals) sigaction(signal, &action, nullptr);
}

}  // namespace

void restart_with_short_spins(char** argv) {
  if (std::getenv("GOMP_SPINCOUNT") != nullptr || std::getenv("OMP_WAIT_POLICY") != nullptr) return;
  if (omp_get_proc_bind() != omp_proc_bind_false) return;  // A restart would inherit one core.
  if (getauxval(AT_BASE) == 0) return;  // Run through ld.so, which /proc/self/exe would name.
  setenv("GOMP_SPINCOUNT", "3000", 0);  // Some tens of microseconds.
  std::error_code ignored;              // If this fails, the program goes on as it is.
  execv(std::filesystem::read_symlink("/proc/self/exe", ignored).c_str(), argv);
}

StopToken catch_run_signals() {
  catch_signals({SIGINT, SIGTERM, SIGUSR1}, 0);  // Schedulers warn with SIGUSR1.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) catch_signals({SIGHUP}, 0);  // Not under nohup.
  std::signal(SIGXFSZ, SIG_IGN);  // A write past the size limit then fails like any other.
  std::signal(SIGPIPE, SIG_IGN);  // A run outlives whatever reads its progress.
  return signalled;
}

StopToken catch_command_signals() {
  catch_signals({SIGINT, SIGTERM}, static_cast<int>(SA_RESETHAND));
  return signalled;
}

Runtime::Runtime() {
  // Each episode frees a world and makes another. Handing that memory back to the system in
  // between would cost page faults, and an interrupt on every core.
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  if (!transfer::missing_device()) ensure_kokkos();
}

Runtime::~Runtime() { end_kokkos(); }

}  // namespace yoke::app
